package ares;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One cell of a report. The manual's sdk.md has the format. */
record Report(Grid grid, boolean hasExactCost) {
    static final String START = "map1:";
    /** The letter of each {@link Kind}, in its order. */
    private static final String KINDS = "ncfk";

    private static final Pattern CELL =
            Pattern.compile(
                    "(N,N,N)([ncfk])(~?)(N)(rN,N,N|gN,N,N|sN,N,N,N,N)?(aN(?:,N)*+)?(l(?:N(?:,N)*+)?)?"
                            .replace("N", "[0-9]{1,10}"));

    String text() {
        List<Integer> head = List.of(grid.at().row(), grid.at().col(), grid.seen().orElse(0));
        StringBuilder text = new StringBuilder(listed("", head));
        text.append(KINDS.charAt(grid.kind().ordinal())).append(hasExactCost ? "" : "~");
        text.append(grid.moveCost().orElse(1));
        if (grid.top() instanceof Rubble top) {
            text.append(listed("r", List.of(top.id(), top.agents(), top.energy())));
        } else if (grid.top() instanceof Group top) {
            text.append(listed("g", List.of(top.id(), top.count(), top.energy())));
        } else if (grid.top() instanceof Survivor top) {
            var figures = List.of(top.id(), top.energy(), top.damage(), top.mass(), top.mental());
            text.append(listed("s", figures));
        }
        if (!grid.agents().isEmpty()) text.append(listed("a", grid.agents()));
        if (grid.signals().isPresent()) text.append(listed("l", grid.signals().get()));
        return text.toString();
    }

    /** Null if the text has another form. */
    static Report read(String text) {
        Matcher parts = CELL.matcher(text);
        if (!parts.matches()) return null;
        try {
            List<Integer> head = numbers(parts.group(1), 0);
            String top = parts.group(5), signals = parts.group(7);
            Grid grid =
                    new Grid(
                            new Location(head.get(0), head.get(1)),
                            Kind.values()[KINDS.indexOf(parts.group(2))],
                            OptionalInt.of(Integer.parseInt(parts.group(4))),
                            0,
                            OptionalInt.of(head.get(2)),
                            top == null ? null : layer(top.charAt(0), numbers(top, 1)),
                            numbers(parts.group(6), 1),
                            signals == null ? Optional.empty() : Optional.of(numbers(signals, 1)));
            return new Report(grid, parts.group(3).isEmpty());
        } catch (NumberFormatException tooLarge) {
            return null;
        }
    }

    private static Layer layer(char letter, List<Integer> figures) {
        int id = figures.get(0), first = figures.get(1), second = figures.get(2);
        return switch (letter) {
            case 'r' -> new Rubble(id, first, second);
            case 'g' -> new Group(id, first, second);
            default -> new Survivor(id, first, second, figures.get(3), figures.get(4));
        };
    }

    private static String listed(String letter, List<Integer> numbers) {
        StringJoiner text = new StringJoiner(",", letter, "");
        for (int number : numbers) text.add(Integer.toString(number));
        return text.toString();
    }

    private static List<Integer> numbers(String part, int from) {
        if (part == null || part.length() == from) return List.of();
        List<Integer> numbers = new ArrayList<>();
        for (String digits : part.substring(from).split(",")) numbers.add(Integer.valueOf(digits));
        return List.copyOf(numbers);
    }
}
