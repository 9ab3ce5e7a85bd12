import ares.*;
import java.util.*;

/** A stub for the path assignment. It walks straight at the survivor. Teach it to find a way! */
public final class Agent {
    /**
     * The places to enter on the way from {@code start} to {@code goal}. Write your search here.
     *
     * <p>This straight line takes no account of costs, and ends before the first deadly cell.
     */
    private static List<Location> plan(Game game, Location start, Location goal) {
        List<Location> path = new ArrayList<>();
        Location at = start;
        while (!at.equals(goal)) {
            at = at.step(at.towards(goal));
            Kind kind = game.map().get(at).kind();
            if (kind == Kind.FIRE || kind == Kind.KILLER) break;
            path.add(at);
        }
        return path;
    }

    public static void main(String[] args) {
        Game game = Game.connect();
        Location goal = new Location(0, 0);
        for (Grid grid : game.map()) {
            if (grid.survivors() > game.map().get(goal).survivors()) goal = grid.at();
        }
        for (Turn turn : game.turns()) {
            List<Location> path = plan(game, turn.at(), goal);
            if (turn.at().equals(goal)) {
                game.save();
            } else if (!path.isEmpty()) {
                game.move(turn.at().towards(path.get(0)));
                game.draw().line("plan.path", path, "cyan"); // `ares view` shows it.
            } else {
                game.sleep();
            }
        }
    }
}
