// Logs its costs, trades reports, and merges each line of reports.txt. See reports.rs.
import { readFileSync } from "node:fs";
import * as ares from "./ares.mjs";

const say = (...words) => process.stdout.write(`> ${words.join(" ")}\n`);
process.stdout.write("a print before connecting\n");
const game = await ares.connect();
const { map, start } = game;
let input = "";
for await (const text of process.stdin) input += text;
say("start", `${start.row},${start.col}`, game.startEnergy, "input", input.length);
const [costs, distances] = [map.costsFrom(start), map.distancesFrom(start)];
say("costs", ...Array.from(map, ({ at }) => costs.get(at) ?? -1));
say("distances", ...Array.from(map, ({ at }) => distances.get(at) ?? -1));
say("between", ...Array.from(map, ({ at }) => map.costBetween(start, at) ?? -1));
for await (const turn of game.turns()) {
  for (const mail of turn.mail) map.merge(mail.text);
  say(turn.round, map.report(0));
  if (turn.round === 1) {
    game.dig();
    game.move(ares.Direction.STAY_PUT);
  } else if (turn.round === 2) {
    game.sleep();
    game.send(`${map.report(turn.round)}\0`);
  } else if (turn.round === 3) {
    game.observe(ares.Location.of(0, 3));
  } else if (turn.round === 4) {
    say("chosen", map.reportOn([[0, 3], [-1, 0], [2, 3]]));
    for (const line of readFileSync("reports.txt", "utf8").split("\n").slice(0, -1)) {
      say("merged", Number(map.merge(line)), map.report(0));
    }
  }
}
