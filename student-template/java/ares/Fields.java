package ares;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** A JSON object from the kernel, read by key. A missing key counts as null. */
record Fields(Map<String, Object> values) {
    Object get(String key) {
        return values.get(key);
    }

    /** The word under this key, or "" for anything else, so that a switch can skip it. */
    String word(String key) {
        return get(key) instanceof String word ? word : "";
    }

    int number(String key) {
        return (Integer) get(key);
    }

    OptionalInt optionalNumber(String key) {
        return get(key) instanceof Integer number ? OptionalInt.of(number) : OptionalInt.empty();
    }

    Fields object(String key) {
        return (Fields) get(key);
    }

    Location location(String key) {
        List<?> pair = (List<?>) get(key);
        return new Location((Integer) pair.get(0), (Integer) pair.get(1));
    }

    @SuppressWarnings("unchecked") // The protocol says what each list holds.
    <T> List<T> list(String key) {
        return (List<T>) get(key);
    }
}
