package ares;

import static ares.Arguments.given;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap; // For the path finder.
import java.util.List;
import java.util.Map; // For the path finder.
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong; // For the path finder.
import java.util.PriorityQueue; // For the path finder.
import java.util.StringJoiner;
import java.util.function.Predicate; // For the path finder.
import java.util.function.ToDoubleFunction;

/**
 * The briefing's map, corrected by all that the agent has seen since. A loop over it gives every
 * cell, row by row.
 */
public final class WorldMap implements Iterable<Grid> {
    private final int rows;
    private final int cols;
    private final Grid[] grids;
    private final boolean[] hasExactCost;
    private final int[] fireSeen; // The last round in which a fact told of each cell's fire.
    private final ToDoubleFunction<Grid> energyToEnter;
    private final Features features;

    WorldMap(Fields briefing, double upkeep, List<Fact> facts) {
        rows = briefing.number("rows");
        cols = briefing.number("cols");
        features = new Features(facts, cols);
        grids = new Grid[rows * cols];
        hasExactCost = new boolean[grids.length];
        fireSeen = new int[grids.length];
        energyToEnter = grid -> upkeep + grid.moveCost().orElse(1);
        List<Fields> shown = briefing.list("grids");
        for (int index = 0; index < grids.length; index++) {
            Fields told = shown.get(index);
            grids[index] =
                    new Grid(
                            new Location(index / cols, index % cols),
                            kind(told, Kind.NORMAL),
                            told.optionalNumber("move_cost"),
                            told.number("survivors"),
                            OptionalInt.empty(),
                            null,
                            List.of(),
                            Optional.empty());
        }
    }

    /** The map's height. */
    public int rows() {
        return rows;
    }

    /** The map's width. */
    public int cols() {
        return cols;
    }

    /** Whether a place is on the map. */
    public boolean contains(Location at) {
        given(at, "the place");
        return 0 <= at.row() && at.row() < rows && 0 <= at.col() && at.col() < cols;
    }

    /** The cell at a place, which must be on the map. */
    public Grid get(Location at) {
        return grids[index(at)];
    }

    @Override
    public Iterator<Grid> iterator() {
        return Arrays.asList(grids).iterator();
    }

    /** The feature of this kind, such as "door", if one is known to be there. */
    public Optional<Fact> feature(Location at, String kind) {
        for (Fact feature : featuresAt(at)) {
            if (feature.name().equals(kind)) return Optional.of(feature);
        }
        return Optional.empty();
    }

    /** The known features of a cell, by name. */
    public List<Fact> featuresAt(Location at) {
        return contains(at) ? features.at(index(at)) : List.of();
    }

    /** All known features of a kind, row by row. Those out of sight are as last seen. */
    public List<Fact> features(String kind) {
        return features.named(given(kind, "the kind"));
    }

    /** A short text for {@code game.send}, of each cell seen in round {@code since} or later. */
    public String report(int since) {
        List<Location> places = new ArrayList<>();
        for (Grid grid : grids) {
            if (grid.seen().isPresent() && grid.seen().getAsInt() >= since) places.add(grid.at());
        }
        return reportOn(places);
    }

    /** As {@link #report}, of these places. It leaves out those that were never seen. */
    public String reportOn(Iterable<Location> places) {
        StringJoiner text = new StringJoiner(" ", Report.START, "");
        for (Location at : given(places, "the list of places")) {
            if (!contains(at) || get(at).seen().isEmpty()) continue;
            text.add(new Report(get(at), hasExactCost[index(at)]).text());
        }
        return text.toString();
    }

    /** Takes in a teammate's report, where it is newer. Any other message gives false. */
    public boolean merge(String report) {
        if (!given(report, "the report").startsWith(Report.START)) return false;
        // An agent in C may send its NUL.
        for (String text : report.substring(Report.START.length()).split("[ \\x00]")) {
            Report cell = Report.read(text);
            if (cell != null) mergeCell(cell.grid(), cell.hasExactCost());
        }
        return true;
    }

    private void mergeCell(Grid told, boolean exact) {
        int round = told.seen().orElse(0);
        if (!contains(told.at()) || round == 0) return;
        int index = index(told.at());
        Grid old = grids[index];
        boolean isNewer = round > old.seen().orElse(0);
        Grid newer = isNewer ? told : old, older = isNewer ? old : told;
        // Signals and an exact cost fill a gap even if they are older.
        boolean fillsSignals = newer.signals().isEmpty() && isSame(old.top(), told.top());
        grids[index] =
                new Grid(
                        old.at(),
                        round > fireSeen[index] ? newer.kind() : old.kind(),
                        (hasExactCost[index] ? old : exact ? told : newer).moveCost(),
                        old.survivors(),
                        newer.seen(),
                        newer.top(),
                        newer.agents(),
                        (fillsSignals ? older : newer).signals());
        hasExactCost[index] |= exact;
    }

    /** The energy to enter these places: each move cost (1 while hidden) plus the upkeep. */
    public long pathCost(Iterable<Location> path) {
        long energy = 0;
        for (Location at : given(path, "the path")) {
            energy += (long) energyToEnter.applyAsDouble(get(at));
        }
        return energy;
    }

    // Start of the path finder.

    /**
     * The places to enter on the way to the goal that is cheapest to reach.
     *
     * <p>The list is empty if {@code start} is a goal, and absent if no goal can be reached. A path
     * never enters a fire or killer cell, smoke, or a feature that blocks. Entering any other cell
     * costs its move cost (1 while hidden) plus the upkeep. Ties go to fewer moves, then to the
     * lower row, then to the lower column.
     */
    public Optional<List<Location>> cheapestPath(Location start, Predicate<Grid> isGoal) {
        return cheapestPath(start, isGoal, energyToEnter);
    }

    /** The same, by your own {@code cost} to enter a cell: 0 or more, or infinity to keep out. */
    public Optional<List<Location>> cheapestPath(
            Location start, Predicate<Grid> isGoal, ToDoubleFunction<Grid> cost) {
        return search(start, isGoal, cost, false, null);
    }

    /**
     * As {@code cheapestPath}, but the goal may be a cell to keep out of, such as a blockade's.
     *
     * <p>The goal is the list's last place. When that is the only one, the agent is beside it.
     */
    public Optional<List<Location>> cheapestApproach(Location start, Predicate<Grid> isGoal) {
        return search(start, isGoal, energyToEnter, true, null);
    }

    /** The energy of the cheapest path to one place, or empty if there is no path. */
    public OptionalLong costBetween(Location start, Location goal) {
        given(goal, "the goal");
        var path = cheapestPath(start, grid -> grid.at().equals(goal));
        return path.isPresent() ? OptionalLong.of(pathCost(path.get())) : OptionalLong.empty();
    }

    /** The cost of the cheapest path to each place that can be reached, from one search. */
    public Map<Location, Double> costsFrom(Location start) {
        return costsFrom(start, energyToEnter);
    }

    /** The same, by your own {@code cost} to enter a cell. */
    public Map<Location, Double> costsFrom(Location start, ToDoubleFunction<Grid> cost) {
        Map<Location, Double> costs = new LinkedHashMap<>();
        search(start, grid -> false, cost, false, costs);
        return costs;
    }

    /** The fewest moves to each place that can be reached, round all that paths keep out of. */
    public Map<Location, Integer> distancesFrom(Location start) {
        Map<Location, Integer> distances = new LinkedHashMap<>();
        costsFrom(start, grid -> 1).forEach((at, moves) -> distances.put(at, moves.intValue()));
        return distances;
    }

    private Optional<List<Location>> search(
            Location start,
            Predicate<Grid> isGoal,
            ToDoubleFunction<Grid> cost,
            boolean approach,
            Map<Location, Double> costs) {
        given(isGoal, "the test of the goal");
        given(cost, "the cost");
        boolean[] reached = new boolean[grids.length];
        reached[index(start)] = true;
        PriorityQueue<Step> frontier = new PriorityQueue<>();
        frontier.add(new Step(0, 0, index(start), null));
        while (!frontier.isEmpty()) {
            Step step = frontier.remove();
            if (isGoal.test(grids[step.index])) return Optional.of(pathTo(step));
            Location at = grids[step.index].at();
            if (costs != null) costs.put(at, step.spent);
            int lastRow = Math.min(at.row() + 1, rows - 1);
            int lastCol = Math.min(at.col() + 1, cols - 1);
            for (int row = Math.max(at.row() - 1, 0); row <= lastRow; row++) {
                for (int col = Math.max(at.col() - 1, 0); col <= lastCol; col++) {
                    // A cell costs the same from every side, so the first way to it is the best.
                    int beside = row * cols + col;
                    if (reached[beside]) continue;
                    reached[beside] = true;
                    Kind kind = grids[beside].kind();
                    boolean deadly = kind == Kind.FIRE || kind == Kind.KILLER;
                    boolean open = !deadly && !features.bar(beside);
                    if (!open && !(approach && isGoal.test(grids[beside]))) continue;
                    double price = open ? cost.applyAsDouble(grids[beside]) : 0;
                    if (price < Double.POSITIVE_INFINITY) {
                        frontier.add(new Step(step.spent + price, step.moves + 1, beside, step));
                    }
                }
            }
        }
        return Optional.empty();
    }

    private record Step(double spent, int moves, int index, Step before)
            implements Comparable<Step> {
        @Override
        public int compareTo(Step other) {
            if (spent != other.spent) return Double.compare(spent, other.spent);
            return moves != other.moves ? moves - other.moves : index - other.index;
        }
    }

    private List<Location> pathTo(Step goal) {
        Location[] path = new Location[goal.moves];
        for (Step step = goal; step.before != null; step = step.before) {
            path[step.moves - 1] = grids[step.index].at();
        }
        return List.of(path);
    }

    // End of the path finder.

    /** Takes in a view of a cell. {@code signals} is null for a neighbour. */
    Grid learn(Fields view, int round, List<Integer> signals, boolean exact) {
        int index = index(view.location("at"));
        Grid old = grids[index];
        Layer top = layer(view.object("top"));
        boolean keepCost = !exact && hasExactCost[index];
        hasExactCost[index] |= exact;
        // Earlier signals describe the stack for as long as the same layer is on top.
        boolean sameTop = isSame(top, old.top());
        grids[index] =
                new Grid(
                        old.at(),
                        kind(view, old.kind()),
                        keepCost ? old.moveCost() : view.optionalNumber("move_cost"),
                        old.survivors(),
                        OptionalInt.of(round),
                        top,
                        view.list("agents"),
                        signals == null && sameTop ? old.signals() : Optional.ofNullable(signals));
        return grids[index];
    }

    /** A turn lists all that can change within sight, so what it leaves out is gone. */
    void look(Turn turn, Rules rules) {
        if (!features.inForce()) return;
        int sight = rules.number("observe.sight");
        Location at = turn.at();
        int west = Math.max(at.col() - sight, 0);
        int east = Math.min(at.col() + sight, cols - 1);
        int lastRow = Math.min(at.row() + sight, rows - 1);
        for (int row = Math.max(at.row() - sight, 0); row <= lastRow; row++) {
            features.forget(row * cols + west, row * cols + east);
        }
        features.add(turn.facts());
        for (Fact fact : turn.facts()) {
            boolean burns = fact.name().equals("blaze");
            boolean out = fact.name().equals("doused") || fact.name().equals("ashes");
            if (!(burns || out) || fact.at().isEmpty()) continue;
            fireSeen[index(fact.at().get())] = turn.round();
            setBurning(index(fact.at().get()), burns);
        }
    }

    private void setBurning(int index, boolean burns) {
        Grid old = grids[index];
        if (burns == (old.kind() == Kind.FIRE)) return;
        grids[index] =
                new Grid(
                        old.at(),
                        burns ? Kind.FIRE : Kind.NORMAL,
                        old.moveCost(),
                        old.survivors(),
                        old.seen(),
                        old.top(),
                        old.agents(),
                        old.signals());
    }

    private int index(Location at) {
        if (contains(at)) return at.row() * cols + at.col();
        throw new IndexOutOfBoundsException(at + " is off the " + rows + " x " + cols + " map");
    }

    private static boolean isSame(Layer one, Layer other) {
        return one == null || other == null ? one == other : one.id() == other.id();
    }

    private static Kind kind(Fields view, Kind ifUnknown) {
        return switch (view.word("kind")) {
            case "normal" -> Kind.NORMAL;
            case "charging" -> Kind.CHARGING;
            case "fire" -> Kind.FIRE;
            case "killer" -> Kind.KILLER;
            default -> ifUnknown;
        };
    }

    private static Layer layer(Fields top) {
        if (top == null) return null;
        return switch (top.word("kind")) {
            case "rubble" ->
                    new Rubble(top.number("id"), top.number("agents"), top.number("energy"));
            case "group" -> new Group(top.number("id"), top.number("count"), top.number("energy"));
            case "survivor" ->
                    new Survivor(
                            top.number("id"),
                            top.number("energy"),
                            top.number("damage"),
                            top.number("mass"),
                            top.number("mental"));
            default -> null;
        };
    }
}
