// The final for a projector: an opening, the teams from last to first, the podium, and the best games.

const ROLL_MS = 30000;
const QUICKEST_MS = 150;
const SLOWEST_MS = 1500;
const PODIUM = 3;

/** @param {string} selector */
const all = (selector) => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
const [opening, standings, ...closing] = all("section");
const [left, roll] = [all("#left")[0], all("#roll")[0]];
const rows = all("#standings li");
const teams = rows.filter((row) => row.dataset.rank);

// Step 0 is the opening, and each of the next steps adds a team.
let step = 0;
let rolling = 0;

/** @param {number} wanted */
function show(wanted) {
  step = Math.max(0, Math.min(wanted, teams.length + closing.length));
  const section = step === 0 ? opening : (closing[step - teams.length - 1] ?? standings);
  for (const other of all("section")) other.hidden = other !== section;

  const unseen = Math.max(0, teams.length - step);
  const newest = teams[unseen];
  // An anchor appears once a team has passed it, or at the end.
  const first = unseen === 0 ? 0 : rows.indexOf(newest);
  rows.forEach((row, at) => {
    row.hidden = step === 0 || at < first;
    row.classList.toggle("newest", row === newest);
  });
  left.textContent = unseen ? `${unseen} to go` : "";

  const frame = section.querySelector("iframe");
  if (frame && !frame.src) frame.src = frame.dataset.src ?? "";
}

function stopRolling() {
  clearInterval(rolling);
  rolling = 0;
  roll.ariaPressed = "false";
}

/** @param {number} steps */
function move(steps) {
  stopRolling();
  show(step + steps);
}

roll.onclick = () => {
  if (rolling) return stopRolling();
  roll.ariaPressed = "true";
  const pause = Math.min(Math.max(ROLL_MS / teams.length, QUICKEST_MS), SLOWEST_MS);
  rolling = window.setInterval(() => (step < teams.length - PODIUM ? show(step + 1) : stopRolling()), pause);
};
all("#back")[0].onclick = () => move(-1);
all("#next")[0].onclick = () => move(1);
for (const section of [opening, standings, closing[0]]) section.onclick = () => move(1);

// A presenter's remote sends Page Up and Page Down.
/** @type {Record<string, number>} */
const KEYS = { " ": 1, ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
document.onkeydown = (event) => {
  if (!KEYS[event.key] || (event.key === " " && event.target !== document.body)) return;
  event.preventDefault();
  move(KEYS[event.key]);
};
