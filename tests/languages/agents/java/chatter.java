import ares.*;
import java.util.HexFormat;

/** Broadcasts text that needs escapes, then bytes that are no text, and logs all its mail. */
final class Agent {
    public static void main(String[] args) {
        Game game = Game.connect();
        for (Turn turn : game.turns()) {
            for (Mail mail : turn.mail()) {
                String hex = HexFormat.of().formatHex(mail.payload());
                System.out.println("mail " + mail.sender() + " " + hex);
            }
            if (turn.round() == 1) game.send("hello from " + game.id() + " é\"\\");
            if (turn.round() == 2) game.send(new byte[] {0x00, (byte) 0xff, 0x0a});
        }
    }
}
