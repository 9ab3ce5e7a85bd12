// Gives each public call what a student might, and checks what comes of it. See mistakes.rs.
import assert from "node:assert/strict";
import * as ares from "./ares.mjs";

const game = await ares.connect();
const { draw, map } = game;
const turns = game.turns();
const next = async () => (await turns.next()).value;
const turn = await next();
const [at, east] = [turn.at, turn.at.step("EAST")];

assert.equal(at.towards([east.row, east.col]), ares.Direction.EAST);
assert.equal(at.distance(map.get(east)), 1);
assert.equal(map.get({ row: `${at.row}`, col: at.col }), map.get(turn));
assert.deepEqual(map.cheapestPath(at, east), [east]);
assert.deepEqual(map.cheapestPath(at, new Set([east])), [east]);
assert.equal(map.pathCost([east]), map.costBetween(at, map.get(east)));
draw.line("plan", null);
draw.fill("plan", map.get(at));
game.observe([0, 1]);
assert.equal((await next()).result.grid.at, ares.Location.of(0, 1));
game.send("hi", game.id);
const [mail] = (await next()).mail;
assert.deepEqual([mail.to, map.merge(mail), map.merge(mail.payload)], [[game.id], false, false]);

for (const [mistake, complaint] of [
  [() => game.move(east), "write game.move(turn.at.towards(place))"],
  [() => game.move(ares.Direction.UP), "undefined is no direction"],
  [() => at.towards(undefined), "undefined is no place"],
  [() => at.distance({ x: 1, y: 2 }), "{ x: 1, y: 2 } is no place"],
  [() => game.observe(1, 2), "1 is no place"],
  [() => game.observe([0.5, 1]), "give a whole row"],
  [() => game.extinguish(null), "null is no place"],
  [() => game.command(at), "is no command"],
  [() => game.command("refill", null, { amount: [1] }), "whole numbers and words"],
  [() => game.send({ a: 1 }), "send JSON.stringify(value)"],
  [() => game.send("hi", "2"), "'2' is no id"],
  [() => game.send("hi", { to: 2 }), "{ to: 2 } is no id"],
  [() => game.teammates(1), "1 is no role"],
  [() => game.rules.number(), "undefined is no rule"],
  [() => map.get(1, 2), "1 is no place"],
  [() => map.get([-1, 0]), "is off the"],
  [() => map.has(null), "null is no place"],
  [() => map.feature("door", at), "'door' is no place"],
  [() => map.cheapestPath(at, ares.Kind.CHARGING), "is no goal"],
  [() => map.cheapestPath(at, east, 1), "1 is no cost"],
  [() => map.costsFrom(at, (grid) => grid.cost + 1), "the cost function gave NaN"],
  [() => map.pathCost(null), "null is no path"],
  [() => map.report([at]), "use reportOn"],
  [() => map.merge(turn.mail), "merge each mail"],
  [() => draw.point(at, "plan"), "'plan' is no place"],
  [() => draw.clear([at]), "is no name for a set"],
  [() => draw.circle("plan", at, "red"), "cannot draw with 'red'"],
]) {
  assert.throws(mistake, ({ message }) => message.includes(complaint), complaint);
}

process.stdout.write("mistakes done\n");
game.refill(); // These rules have no fire.
await next();
