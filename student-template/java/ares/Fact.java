package ares;

import static ares.Arguments.given;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * Anything that a rule family tells: a feature of a cell, a badge of the agent, or news.
 *
 * @param name what it is, such as "door"
 * @param at its cell, if it has one
 * @param values an Integer or a String under each key
 */
public record Fact(String name, Optional<Location> at, Map<String, Object> values) {
    /** The number under {@code key}, if there is one. */
    public OptionalInt number(String key) {
        return new Fields(values).optionalNumber(given(key, "the key"));
    }

    /** The word under {@code key}, if there is one. */
    public Optional<String> word(String key) {
        given(key, "the key");
        return values.get(key) instanceof String word ? Optional.of(word) : Optional.empty();
    }

    /** The facts of a briefing or a turn. */
    static List<Fact> allOf(Fields holder) {
        if (holder.get("facts") == null) return List.of();
        List<Fact> facts = new ArrayList<>();
        for (Fields told : holder.<Fields>list("facts")) {
            Map<String, Object> values = new TreeMap<>(told.values());
            values.remove("type");
            Optional<Location> at =
                    Optional.ofNullable(values.remove("at") == null ? null : told.location("at"));
            facts.add(new Fact(told.word("type"), at, Collections.unmodifiableMap(values)));
        }
        return Collections.unmodifiableList(facts);
    }
}
