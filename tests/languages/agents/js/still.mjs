// Does the least that brings a full percept each turn, so its CPU time is the SDK's.
import * as ares from "./ares.mjs";

const game = await ares.connect();
const turns = game.turns();
while (!(await turns.next()).done) game.move(ares.Direction.STAY_PUT);
