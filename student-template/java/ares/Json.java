package ares;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Reads and quotes JSON, for which Java has no library of its own. */
final class Json {
    private final char[] text;
    private int next;

    private Json(String line) {
        text = line.toCharArray();
    }

    /** The object on a line, or null if the line holds none. */
    static Fields parse(String line) {
        try {
            return new Json(line).value() instanceof Fields fields ? fields : null;
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            return null;
        }
    }

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter == '"' || letter == '\\') quoted.append('\\').append(letter);
            else if (letter < ' ') quoted.append("\\u").append(HexFormat.of().toHexDigits(letter));
            else quoted.append(letter);
        }
        return quoted.append('"').toString();
    }

    private Object value() {
        if (take('{')) return object();
        if (take('[')) return list();
        return take('"') ? string() : literal();
    }

    private Fields object() {
        Map<String, Object> values = new HashMap<>();
        if (!take('}')) {
            do {
                expect('"');
                String key = string();
                expect(':');
                values.put(key, value());
            } while (take(','));
            expect('}');
        }
        return new Fields(values);
    }

    private List<Object> list() {
        if (take(']')) return List.of();
        List<Object> items = new ArrayList<>();
        do {
            items.add(value());
        } while (take(','));
        expect(']');
        return Collections.unmodifiableList(items);
    }

    private String string() {
        // An escape is longer than its letter, so the string is decoded in place.
        int start = next;
        int end = next;
        for (char letter = text[next++]; letter != '"'; letter = text[next++]) {
            text[end++] = letter == '\\' ? escape() : letter;
        }
        return new String(text, start, end - start);
    }

    private char escape() {
        char letter = text[next++];
        if (letter != 'u') return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(letter));
        next += 4;
        return (char) HexFormat.fromHexDigits(new String(text, next - 4, 4));
    }

    private Object literal() {
        int start = next;
        while (text[next] > ' ' && text[next] != ',' && text[next] != ']' && text[next] != '}') {
            next++;
        }
        String word = new String(text, start, next - start);
        return switch (word) {
            case "null" -> null;
            case "true" -> true;
            case "false" -> false;
            default -> number(word);
        };
    }

    private static Object number(String word) {
        try {
            return Integer.valueOf(word);
        } catch (NumberFormatException fractionOrHuge) {
            return Double.valueOf(word);
        }
    }

    private boolean take(char mark) {
        while (text[next] <= ' ') next++;
        if (text[next] != mark) return false;
        next++;
        return true;
    }

    private void expect(char mark) {
        if (!take(mark)) throw new IllegalArgumentException("expected " + mark);
    }
}
