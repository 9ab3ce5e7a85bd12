// Broadcasts text that needs escapes, then bytes that are no text, and logs all its mail.
import * as ares from "./ares.mjs";

const game = await ares.connect();
for await (const turn of game.turns()) {
  for (const mail of turn.mail) console.log(`mail ${mail.sender} ${mail.payload.toString("hex")}`);
  if (turn.round === 1) game.send(`hello from ${game.id} é"\\`);
  if (turn.round === 2) game.send(Uint8Array.of(0x00, 0xff, 0x0a));
}
