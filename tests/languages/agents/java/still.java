import ares.*;

/** Does the least that brings a full percept each turn, so its CPU time is the SDK's. */
final class Agent {
    public static void main(String[] args) {
        Game game = Game.connect();
        for (Turn turn : game.turns()) game.move(Direction.STAY_PUT);
    }
}
