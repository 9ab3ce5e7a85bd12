package ares;

import static ares.Arguments.given;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Draws on the viewer's map, for your eyes only. It is {@code game.draw()}.
 *
 * <p>Each shape goes into a set with a dotted name, such as "plan.path". What a turn draws in a set
 * replaces all that the set held, and stays until a later turn draws in it or clears it. A color is
 * "#rrggbb", or one of red, orange, yellow, green, cyan, blue, magenta, white, gray and black.
 */
public final class Easel {
    private static final int LINE_BYTES = 65_000; // The kernel takes this much under any rules.
    private static final List<String> COLORS =
            List.of("red orange yellow green cyan blue magenta white gray black".split(" "));
    private static final Pattern HEX_COLOR = Pattern.compile("#[0-9a-fA-F]{6}");
    private static final Pattern SET_NAME = Pattern.compile("[\\w-]+(\\.[\\w-]+)*");

    private final Map<String, List<String>> sets = new LinkedHashMap<>();

    Easel() {}

    /** A dot. */
    public void point(String name, Place at, String color) {
        add(name, "point", color, "\"at\":" + place(at));
    }

    /** A line through all of {@code points}. */
    public void line(String name, Iterable<? extends Place> points, String color) {
        add(name, "line", color, places(points));
    }

    /** A ring, with its radius in cells. */
    public void circle(String name, Place at, double radius, String color) {
        add(name, "circle", color, "\"at\":" + place(at) + ",\"radius\":" + measure(radius));
    }

    /** A closed shape with these corners. */
    public void polygon(String name, Iterable<? extends Place> points, String color) {
        add(name, "polygon", color, places(points));
    }

    /** A tint over one cell. */
    public void fill(String name, Place at, String color) {
        add(name, "fill", color, "\"at\":" + place(at));
    }

    /** A label. */
    public void text(String name, Place at, String text, String color) {
        given(text, "the text");
        add(name, "text", color, "\"at\":" + place(at) + ",\"text\":" + Json.quote(text));
    }

    /** Empties a set, of this turn's shapes too. */
    public void clear(String name) {
        shapes(name).clear();
    }

    /** The turn's sets that fit beside {@code answer}. A longer line would lose its action too. */
    String take(String answer) {
        if (sets.isEmpty()) return "";
        int room = LINE_BYTES - answer.getBytes(UTF_8).length;
        StringJoiner kept = new StringJoiner(",", ",\"drawings\":{", "}");
        for (var set : sets.entrySet()) {
            String drawn = "\"" + set.getKey() + "\":[" + String.join(",", set.getValue()) + "]";
            int bytes = drawn.getBytes(UTF_8).length;
            if (bytes < room) {
                kept.add(drawn);
                room -= bytes + 1;
            } else {
                System.err.println(
                        "[ares] " + set.getKey() + " was dropped: too much was sent or drawn");
            }
        }
        sets.clear();
        return kept.toString();
    }

    private void add(String name, String shape, String color, String rest) {
        if (!COLORS.contains(given(color, "the color")) && !HEX_COLOR.matcher(color).matches()) {
            throw new IllegalArgumentException(
                    "'" + color + "' is no color; write #rrggbb or " + String.join(", ", COLORS));
        }
        shapes(name).add("{\"shape\":\"" + shape + "\",\"color\":\"" + color + "\"," + rest + "}");
    }

    private List<String> shapes(String name) {
        if (!sets.containsKey(given(name, "the set's name"))) {
            if (name.length() > 64 || !SET_NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "'" + name + "' is no name for a set; write up to 64 letters, digits, "
                                + "_ and -, with dots between the parts");
            }
            sets.put(name, new ArrayList<>());
        }
        return sets.get(name);
    }

    private static String places(Iterable<? extends Place> points) {
        StringJoiner all = new StringJoiner(",", "\"points\":[", "]");
        for (Place at : given(points, "the list of places")) all.add(place(at));
        return all.toString();
    }

    private static String place(Place place) {
        if (place instanceof Location at) return "[" + at.row() + "," + at.col() + "]";
        Point at = (Point) given(place, "the place");
        return "[" + measure(at.row()) + "," + measure(at.col()) + "]";
    }

    /** A float has digits enough, and keeps the line short. */
    private static String measure(double grids) {
        if (Float.isFinite((float) grids)) return Float.toString((float) grids);
        throw new IllegalArgumentException("cannot draw with " + grids + ", which is out of range");
    }
}
