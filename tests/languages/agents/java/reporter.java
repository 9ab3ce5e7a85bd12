import ares.*;
import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import java.util.function.Function;

/** Logs its costs, trades reports, and merges each line of reports.txt. See reports.rs. */
final class Agent {
    public static void main(String[] args) throws IOException {
        // Only a system that can open stdin again lets the SDK empty a Scanner that came first.
        boolean canReopen = Files.isReadable(Path.of("/dev/fd/0"));
        Scanner early = canReopen ? new Scanner(System.in) : new Scanner("");
        System.out.print("a print before connecting");
        Game game = Game.connect();
        WorldMap map = game.map();
        Location start = game.start();
        int input = System.in.readAllBytes().length + (early.hasNext() ? 1 : 0);
        String place = start.row() + "," + start.col();
        say("start " + place + " " + game.startEnergy() + " input " + input);
        var costs = map.costsFrom(start);
        var distances = map.distancesFrom(start);
        sayEach("costs", map, at -> costs.getOrDefault(at, -1.0));
        sayEach("distances", map, at -> distances.getOrDefault(at, -1));
        sayEach("between", map, at -> map.costBetween(start, at).orElse(-1));
        for (Turn turn : game.turns()) {
            for (Mail mail : turn.mail()) map.merge(mail.text());
            say(turn.round() + " " + map.report(0));
            if (turn.round() == 1) {
                game.dig();
                game.move(Direction.STAY_PUT);
            } else if (turn.round() == 2) {
                game.sleep();
                game.send(map.report(turn.round()) + "\0");
            } else if (turn.round() == 3) {
                game.observe(new Location(0, 3));
            } else if (turn.round() == 4) {
                var places = List.of(new Location(0, 3), new Location(-1, 0), new Location(2, 3));
                say("chosen " + map.reportOn(places));
                for (String line : Files.readAllLines(Path.of("reports.txt"))) {
                    say("merged " + (map.merge(line) ? 1 : 0) + " " + map.report(0));
                }
            }
        }
    }

    private static void sayEach(String topic, WorldMap map, Function<Location, Number> figure) {
        StringBuilder line = new StringBuilder(topic);
        for (Grid grid : map) line.append(" ").append(figure.apply(grid.at()).intValue());
        say(line.toString());
    }

    private static void say(String line) {
        System.out.println("> " + line);
    }
}
