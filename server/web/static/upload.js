// Hands in the file that is dropped on the page or chosen, and then opens its receipt.

const drop = /** @type {HTMLElement} */ (document.getElementById("drop"));
const input = /** @type {HTMLInputElement} */ (drop.querySelector("input"));
const output = /** @type {HTMLOutputElement} */ (drop.querySelector("output"));
const received = /** @type {HTMLInputElement | null} */ (document.getElementById("received"));
const mostMib = Number(drop.dataset.mostMib);

/** @param {string} reason */
function fail(reason) {
  output.className = "bad";
  output.textContent = reason;
  input.disabled = false;
  input.value = "";
}

/** @param {File} file */
function handIn(file) {
  if (input.disabled) return;
  if (file.size > mostMib * 2 ** 20) return fail(`Nothing was handed in: the file has more than ${mostMib} MiB.`);
  input.disabled = true;
  output.className = "";
  output.textContent = `Sending ${file.name}…`;
  const request = new XMLHttpRequest();
  const query = new URLSearchParams({ name: file.name });
  if (received) query.set("received", received.value);
  request.open("POST", `${drop.dataset.address}?${query}`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => {
    output.textContent = `Sending ${file.name}: ${Math.floor((100 * loaded) / total)}%`;
  };
  request.onloadend = () => {
    if (request.status === 201) location.assign(`/submissions/${request.response.id}`);
    else fail(request.response?.error ?? "No receipt came. Load this page again to see whether the upload arrived.");
  };
  request.send(file);
}

input.addEventListener("change", () => input.files?.[0] && handIn(input.files[0]));
// The browser's Back button may bring the page back as it was left.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

// The whole page takes a drop, since a browser would otherwise open a file that misses the box.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
document.addEventListener("dragleave", () => drop.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  const files = event.dataTransfer?.files ?? [];
  if (files.length > 1 || event.dataTransfer?.items[0]?.webkitGetAsEntry()?.isDirectory) {
    fail("Nothing was handed in. Make one zip of your team's folder, and drop that.");
  } else if (files[0]) handIn(files[0]);
});
