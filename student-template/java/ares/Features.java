package ares;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** The briefing's features, and the others as last seen. Each cell goes by its index in the map. */
final class Features {
    private final int cols;
    private final Set<String> kinds = new HashSet<>();
    private final Set<String> fixed = new HashSet<>();
    private final Set<String> barring = new HashSet<>();
    private final TreeMap<Integer, TreeMap<String, Fact>> on = new TreeMap<>();
    private final BitSet barred = new BitSet();

    Features(List<Fact> briefed, int cols) {
        this.cols = cols;
        barring.add("smoke"); // It burns by the time that a move arrives.
        for (Fact legend : briefed) {
            if (!legend.name().equals("feature")) continue;
            String kind = legend.word("kind").orElse("");
            kinds.add(kind);
            if (legend.number("fixed").orElse(0) > 0) fixed.add(kind);
            if (legend.number("blocks").orElse(0) > 0) barring.add(kind);
        }
        add(briefed);
    }

    boolean inForce() {
        return !kinds.isEmpty();
    }

    boolean bar(int index) {
        return barred.get(index);
    }

    List<Fact> at(int index) {
        var here = on.get(index);
        return here == null ? List.of() : List.copyOf(here.values());
    }

    List<Fact> named(String kind) {
        List<Fact> found = new ArrayList<>();
        for (var here : on.values()) {
            if (here.containsKey(kind)) found.add(here.get(kind));
        }
        return found;
    }

    void add(List<Fact> facts) {
        for (Fact fact : facts) {
            if (fact.at().isEmpty() || !kinds.contains(fact.name())) continue;
            int index = fact.at().get().row() * cols + fact.at().get().col();
            on.putIfAbsent(index, new TreeMap<>());
            on.get(index).put(fact.name(), fact);
            if (barring.contains(fact.name())) barred.set(index);
        }
    }

    /** Keeps only the fixed ones on the cells from {@code first} to {@code last}. */
    void forget(int first, int last) {
        barred.clear(first, last + 1);
        for (var grid : on.subMap(first, last + 1).entrySet()) {
            grid.getValue().keySet().retainAll(fixed);
            for (String name : grid.getValue().keySet()) {
                if (barring.contains(name)) barred.set(grid.getKey());
            }
        }
    }
}
