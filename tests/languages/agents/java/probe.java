import ares.*;
import java.util.*;
import java.util.function.Predicate;

/** Uses every call of the rule families, and logs all that it learns. See families.rs. */
final class Agent {
    private static final List<String> KINDS =
            List.of("blaze", "smoke", "doused", "blockade", "hunter", "door", "goal", "refuge");
    private static final Location FIRE = new Location(3, 0);
    private static final Location BLOCKADE = new Location(1, 3);
    private static final Location HUNTER = new Location(2, 2);
    private static int round;

    public static void main(String[] args) {
        Game game = Game.connect();
        say("role", game.role().orElseThrow() + " range " + game.rules().number("fire.range"));
        say("briefing", described(game.facts()));
        for (String role : List.of("ambulance", "brigade", "police", "centre")) {
            StringBuilder line = new StringBuilder("> 0 " + role);
            for (int agent : game.teammates(role)) line.append(" " + agent);
            System.out.println(line);
        }
        for (Turn turn : game.turns()) {
            round = turn.round();
            report(turn, game.map());
            switch (round) {
                case 1 -> game.move(Direction.NORTH);
                case 2 -> game.extinguish(FIRE);
                case 3 -> game.refill();
                case 4 -> game.load();
                case 5 -> game.command("move", null, Map.of("direction", "east", "pace", 2));
                case 6 -> game.unload();
                case 7 -> game.clear(BLOCKADE);
                case 8 -> game.attack(HUNTER);
                case 9 -> game.command("attack", HUNTER);
                default -> game.move(Direction.EAST);
            }
        }
    }

    private static void report(Turn turn, WorldMap map) {
        say("result", turn.result() == null ? "none" : "some");
        say("refused", turn.refused().orElse("no"));
        say("water", turn.water());
        say("carrying", turn.carrying() ? 1 : 0);
        say("calls", places(turn.calls()));
        int damage = turn.badge("arms").orElseThrow().number("damage").orElseThrow();
        say("badges", damage + " " + turn.badge("role").orElseThrow().word("name").orElseThrow());
        say("facts", described(turn.facts()));
        List<Location> burning = new ArrayList<>();
        for (Grid grid : map) {
            if (grid.kind() == Kind.FIRE) burning.add(grid.at());
        }
        say("burning", places(burning));
        say("shed", described(map.featuresAt(new Location(3, 1))));
        for (String kind : KINDS) {
            Predicate<Grid> has = grid -> map.feature(grid.at(), kind).isPresent();
            String path = places(map.cheapestPath(turn.at(), has).orElse(null));
            String approach = places(map.cheapestApproach(turn.at(), has).orElse(null));
            say(kind, described(map.features(kind)) + " path " + path + " approach " + approach);
        }
    }

    private static void say(String topic, Object text) {
        System.out.println("> " + round + " " + topic + " " + text);
    }

    private static String places(List<Location> path) {
        if (path == null) return "none";
        StringBuilder text = new StringBuilder();
        for (Location at : path) text.append("(" + at.row() + "," + at.col() + ")");
        return text.toString();
    }

    private static String described(List<Fact> facts) {
        StringBuilder text = new StringBuilder();
        for (Fact fact : facts) {
            text.append("[" + fact.name() + places(fact.at().map(List::of).orElse(List.of())));
            fact.values().forEach((key, value) -> text.append(" " + key + "=" + value));
            text.append("]");
        }
        return text.toString();
    }
}
