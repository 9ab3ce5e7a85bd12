// Uses the calls that the starter and chatter leave out, and fails on a wrong answer.
import assert from "node:assert/strict";
import * as ares from "./ares.mjs";

const game = await ares.connect();
const { draw, map, rules } = game;
for await (const { round, at, cpuLeftMs, result } of game.turns()) {
  if (round === 1) {
    assert.ok(rules.number("energy.max") > 0 && rules.word("energy.recharge"));
    assert.equal(rules.switch("briefing.move_costs"), rules.get("briefing.move_costs"));
    assert.throws(() => rules.number("fire_range"), /did you mean fire\.range\?/);
    assert.equal(ares.Location.of(5, 1).distance({ row: 2, col: 3 }), 3);
    assert.ok(cpuLeftMs === null || cpuLeftMs > 0);
    assert.notEqual(game.random(), game.random());
    assert.equal([...map].length, map.rows * map.cols);
    assert.ok(map.has(at) && !map.has(ares.Location.of(-1, 0)));
    assert.equal(map.cheapestPath(at, (grid) => grid.at !== at, () => null), null);
    const east = at.step(ares.Direction.EAST);
    draw.point("tour.point", { row: 0.25, col: 0.5 }, "#ff8800");
    draw.line("tour.line", [at, east], "cyan");
    draw.circle("tour.circle", at, 0.45, "yellow");
    draw.polygon("tour.polygon", [at, east, at.step(ares.Direction.SOUTH)], "blue");
    draw.fill("tour.fill", at, "green");
    draw.text("tour.text", at, 'é"\\', "white");
    game.observe(at);
  } else if (round === 2) {
    assert.ok(result?.kind === "observation" && result.grid?.at === at);
    draw.clear("tour.line");
    game.sleep();
  } else if (round === 3) {
    assert.equal(result?.kind, "slept");
    console.log("tour done");
  }
}
