package ares;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.PriorityQueue; // For the path finder.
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
    private final ToDoubleFunction<Grid> energyToEnter;
    private final Features features;

    WorldMap(Fields briefing, double upkeep, List<Fact> facts) {
        rows = briefing.number("rows");
        cols = briefing.number("cols");
        features = new Features(facts, cols);
        grids = new Grid[rows * cols];
        hasExactCost = new boolean[grids.length];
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
        return features.named(kind);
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
        return search(start, isGoal, cost, false);
    }

    /**
     * As {@code cheapestPath}, but the goal may be a cell to keep out of, such as a blockade's.
     *
     * <p>The goal is the list's last place. When that is the only one, the agent is beside it.
     */
    public Optional<List<Location>> cheapestApproach(Location start, Predicate<Grid> isGoal) {
        return search(start, isGoal, energyToEnter, true);
    }

    private Optional<List<Location>> search(
            Location start, Predicate<Grid> isGoal, ToDoubleFunction<Grid> cost, boolean approach) {
        boolean[] reached = new boolean[grids.length];
        reached[index(start)] = true;
        PriorityQueue<Step> frontier = new PriorityQueue<>();
        frontier.add(new Step(0, 0, index(start), null));
        while (!frontier.isEmpty()) {
            Step step = frontier.remove();
            if (isGoal.test(grids[step.index])) return Optional.of(pathTo(step));
            Location at = grids[step.index].at();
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
        boolean sameTop =
                top == null || old.top() == null ? top == old.top() : top.id() == old.top().id();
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
            if ((burns || out) && fact.at().isPresent()) setBurning(index(fact.at().get()), burns);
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
