// Uses every call of the rule families, and logs all that it learns. See families.rs.
import * as ares from "./ares.mjs";

const KINDS = ["blaze", "smoke", "doused", "blockade", "hunter", "door", "goal", "refuge"];
const [FIRE, BLOCKADE, HUNTER] = [{ row: 3, col: 0 }, { row: 1, col: 3 }, { row: 2, col: 2 }];

const places = (path) => path?.map(({ row, col }) => `(${row},${col})`).join("") ?? "none";

function described(facts) {
  const one = ({ name, at, values }) => {
    const pairs = Object.keys(values).sort().map((key) => ` ${key}=${values[key]}`);
    return `[${name}${places(at ? [at] : [])}${pairs.join("")}]`;
  };
  return facts.map(one).join("");
}

function report(turn) {
  const say = (topic, text) => console.log(`> ${turn.round} ${topic} ${text}`);
  say("result", turn.result ? "some" : "none");
  say("refused", turn.refused ?? "no");
  say("water", turn.water);
  say("carrying", Number(turn.carrying));
  say("calls", places(turn.calls));
  say("badges", `${turn.badge("arms").number("damage")} ${turn.badge("role").word("name")}`);
  say("facts", described(turn.facts));
  const burning = [...map].filter(({ kind }) => kind === ares.Kind.FIRE);
  say("burning", places(burning.map(({ at }) => at)));
  say("shed", described(map.featuresAt({ row: 3, col: 1 })));
  for (const kind of KINDS) {
    const has = (grid) => map.feature(grid.at, kind);
    const path = places(map.cheapestPath(turn.at, has));
    const approach = places(map.cheapestApproach(turn.at, has));
    say(kind, `${described(map.features(kind))} path ${path} approach ${approach}`);
  }
}

const game = await ares.connect();
const { map } = game;
console.log(`> 0 role ${game.role} range ${game.rules.number("fire.range")}`);
console.log(`> 0 briefing ${described(game.facts)}`);
for (const role of ["ambulance", "brigade", "police", "centre"]) {
  console.log([`> 0 ${role}`, ...game.teammates(role)].join(" "));
}
const actions = {
  1: () => game.move(ares.Direction.NORTH),
  2: () => game.extinguish(FIRE),
  3: () => game.refill(),
  4: () => game.load(),
  5: () => game.command("move", null, { direction: "east", pace: 2 }),
  6: () => game.unload(),
  7: () => game.clear(BLOCKADE),
  8: () => game.attack(HUNTER),
  9: () => game.command("attack", HUNTER),
};
for await (const turn of game.turns()) {
  report(turn);
  game.move(ares.Direction.EAST);
  actions[turn.round]?.();
}
