import ares.*;
import java.util.*;

/** A starter agent. It works alone, so most heavy rubble stays put. Teach it to cooperate! */
public final class Agent {
    private final Game game = Game.connect();
    private final WorldMap map = game.map();
    private final Rules rules = game.rules();
    private final Set<Location> givenUp = new HashSet<>();
    private boolean recharging;
    private long noise;

    public static void main(String[] args) {
        Agent agent = new Agent();
        for (Turn turn : agent.game.turns()) agent.think(turn);
    }

    private Agent() {
        // Distortion makes empty cells look occupied, so small figures on the map mean nothing.
        if (rules.word("briefing.survivors").equals("life_energy")) {
            long largest = 0;
            for (Grid grid : map) largest = Math.max(largest, grid.survivors());
            noise = largest * rules.number("briefing.distortion_percent") / 100;
        }
    }

    private void think(Turn turn) {
        Grid here = map.get(turn.at());
        game.draw().clear("plan.path");
        game.draw().clear("plan.goal");
        if (turn.refused().isPresent()) givenUp.add(turn.at()); // It may be another role's work.
        // Break off work at a tenth of the most energy, and go back to it at a quarter.
        recharging = turn.energy() < rules.number("energy.max") / (recharging ? 4 : 10);
        if (recharging && recharge(turn)) return;
        if (!canPay(turn, rules.number("energy.action"))) {
            game.sleep();
        } else if (here.seen().orElse(0) != turn.round()) {
            game.move(Direction.STAY_PUT); // Look round: sleep shows nothing.
        } else if (!(isPromising(here) && work(turn, here))) {
            var path = map.cheapestPath(turn.at(), this::isPromising);
            if (path.isEmpty() || !walk(turn, path.get())) game.sleep();
        }
    }

    private boolean isPromising(Grid grid) {
        if (givenUp.contains(grid.at())) return false;
        if (grid.seen().isPresent() && grid.top() == null) return false;
        if (grid.top() instanceof Survivor || grid.top() instanceof Group) return true;
        if (grid.signals().isEmpty()) return grid.survivors() > noise;
        return grid.signals().get().stream().anyMatch(signal -> signal > 0);
    }

    /** Save or dig, if that can be done here. */
    private boolean work(Turn turn, Grid here) {
        long teammates = here.agents().stream().filter(game.team()::contains).count();
        if (!(here.top() instanceof Rubble rubble)) {
            game.save();
        } else if (rubble.agents() <= teammates && canPay(turn, rubble.energy())) {
            game.dig();
        } else {
            // This is the place to call for help, with game.send(). Answers come in turn.mail().
            givenUp.add(here.at());
            return false;
        }
        return true;
    }

    /** Sleep, or head for a charging cell, if there is one in reach. */
    private boolean recharge(Turn turn) {
        if (!rules.word("energy.recharge").equals("anywhere")) {
            var path = map.cheapestPath(turn.at(), grid -> grid.kind() == Kind.CHARGING);
            if (path.isEmpty()) return false;
            if (!path.get().isEmpty()) return walk(turn, path.get());
        }
        game.sleep();
        return true;
    }

    /** Take the first step of a path, if there is one and it would not be the last. */
    private boolean walk(Turn turn, List<Location> path) {
        if (path.isEmpty()) return false;
        Location next = path.get(0), goal = path.get(path.size() - 1);
        if (!canPay(turn, map.get(next).moveCost().orElse(0))) {
            givenUp.add(goal);
            return false;
        }
        game.move(turn.at().towards(next));
        // `ares view` shows drawings on the map, as things stand after this move.
        game.draw().line("plan.path", path, "cyan");
        game.draw().circle("plan.goal", goal, 0.45, "yellow");
        return true;
    }

    private boolean canPay(Turn turn, long energy) {
        return turn.energy() > energy + rules.number("energy.upkeep");
    }
}
