import ares.*;
import java.util.List;

/** Uses the calls that the starter and chatter leave out, and fails on a wrong answer. */
final class Agent {
    public static void main(String[] args) {
        Game game = Game.connect();
        for (Turn turn : game.turns()) {
            if (turn.round() == 1) {
                ask(game, turn);
                draw(game.draw(), turn.at());
                game.observe(turn.at());
            } else if (turn.round() == 2) {
                check(turn.result() instanceof Observation seen
                        && seen.grid().orElseThrow().at().equals(turn.at()));
                game.draw().clear("tour.line");
                game.sleep();
            } else if (turn.round() == 3) {
                check(turn.result() instanceof Slept);
                System.out.println("tour done");
            }
        }
    }

    private static void ask(Game game, Turn turn) {
        Rules rules = game.rules();
        WorldMap map = game.map();
        Location at = turn.at();
        check(rules.number("energy.max") > 0 && !rules.word("energy.recharge").isEmpty());
        check(rules.get("briefing.move_costs").equals(rules.isOn("briefing.move_costs")));
        check(new Location(5, 1).distance(new Location(2, 3)) == 3);
        try {
            check(rules.get("fire_range") == null);
        } catch (IllegalArgumentException complaint) {
            check(complaint.getMessage().endsWith("did you mean fire.range?"));
        }
        check(turn.cpuLeftMs().orElse(1) > 0);
        check(game.random().nextLong() != game.random().nextLong());
        check(map.contains(at) && !map.contains(new Location(map.rows(), map.cols())));
        double wall = Double.POSITIVE_INFINITY;
        check(map.cheapestPath(at, grid -> !grid.at().equals(at), grid -> wall).isEmpty());
    }

    private static void draw(Easel draw, Location at) {
        Location east = at.step(Direction.EAST);
        draw.point("tour.point", new Point(0.25, 0.5), "#ff8800");
        draw.line("tour.line", List.of(at, east), "cyan");
        draw.circle("tour.circle", at, 0.45, "yellow");
        draw.polygon("tour.polygon", List.of(at, east, at.step(Direction.SOUTH)), "blue");
        draw.fill("tour.fill", at, "green");
        draw.text("tour.text", at, "é\"\\", "white");
    }

    private static void check(boolean holds) {
        if (!holds) throw new AssertionError("the SDK gave a wrong answer");
    }
}
