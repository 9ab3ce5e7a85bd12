package ares;

import static ares.Arguments.given;

import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeSet;

/** The rules in force, by the keys that {@code ares rules show} lists, such as "energy.upkeep". */
public final class Rules {
    private final Map<String, Object> values;

    Rules(Fields told) {
        values = told.values();
    }

    /** Any rule, such as {@code rubble.max_lift}, which is an Integer or "none". */
    public Object get(String key) {
        Object value = values.get(given(key, "the rule's key"));
        if (value != null) return value;
        Comparator<String> byLikeness = Comparator.comparingInt(known -> likeness(key, known));
        String nearest = Collections.max(new TreeSet<>(values.keySet()), byLikeness);
        throw new IllegalArgumentException(key + " is no rule; did you mean " + nearest + "?");
    }

    /** A rule that is a number, such as {@code energy.max}. */
    public int number(String key) {
        return typed(key, Integer.class, "number");
    }

    /** A rule that is a choice, such as {@code energy.recharge}. */
    public String word(String key) {
        return typed(key, String.class, "word");
    }

    /** A rule that is on or off, such as {@code briefing.move_costs}. */
    public boolean isOn(String key) {
        return typed(key, Boolean.class, "switch");
    }

    /** Each shared pair of letters counts for a key, and its length a little against it. */
    private static int likeness(String typed, String known) {
        int shared = 0;
        for (int i = 0; i + 2 <= typed.length(); i++) {
            if (known.contains(typed.substring(i, i + 2))) shared++;
        }
        return 4 * shared - known.length();
    }

    private <T> T typed(String key, Class<T> type, String noun) {
        Object value = get(key);
        if (type.isInstance(value)) return type.cast(value);
        throw new IllegalArgumentException(
                "the rule " + key + " is " + value + ", which is no " + noun);
    }
}
