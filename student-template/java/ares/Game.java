package ares;

import static ares.Arguments.given;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;

/**
 * One agent's side of a game. Of a turn's actions, the last one counts.
 *
 * <pre>{@code
 * Game game = Game.connect();
 * for (Turn turn : game.turns()) {
 *     game.move(Direction.NORTH);
 * }
 * }</pre>
 *
 * <p>Read the SDK's records by field name, since later versions may add fields.
 */
public final class Game {
    private static final List<String> ROLES = List.of("ambulance", "brigade", "police", "centre");
    private static final List<String> HEADCOUNTS =
            List.of("roles.ambulances", "roles.brigades", "roles.police", "roles.centres");

    private static boolean hasPipes;

    private final Link link;
    private final int id;
    private final Location start;
    private final int startEnergy;
    private final Rules rules;
    private final List<Fact> facts;
    private final WorldMap map;
    private final Random random;
    private final Easel easel = new Easel();
    private final List<String> messages = new ArrayList<>();
    private final List<String> replaced = new ArrayList<>();
    private List<Integer> team;
    private String action = "null";
    private Throwable commandedAt;
    private Turn waiting;
    private boolean inTurn;

    private Game(Link link, Fields welcome) {
        Fields briefing = welcome.object("briefing");
        this.link = link;
        id = welcome.number("id");
        start = welcome.location("at");
        startEnergy = welcome.number("energy");
        team = briefing.list("team");
        rules = new Rules(briefing.object("rules"));
        facts = Fact.allOf(briefing);
        map = new WorldMap(briefing, rules.number("energy.upkeep"), facts);
        String seed = variable("ARES_SEED");
        random = new Random(seed.isEmpty() ? id : new BigInteger(seed).longValue());
    }

    /**
     * Joins the game: at ARES_CONNECT=HOST:PORT if that is set, else over the pipes of {@code ares
     * run}. Over pipes, {@code System.out} goes to the agent's log from then on.
     */
    public static Game connect() {
        String address = variable("ARES_CONNECT");
        if (hasPipes) {
            throw new IllegalStateException("this agent is in a game already; connect once");
        }
        hasPipes = address.isEmpty();
        Link link = address.isEmpty() ? Link.pipes() : Link.dial(address);
        String team = address.isEmpty() ? "" : variable("ARES_TEAM");
        link.say("{\"connect\":{" + (team.isEmpty() ? "" : "\"team\":" + Json.quote(team)) + "}}");
        for (Fields told = link.hear(); told != null; told = link.hear()) {
            if (told.word("type").equals("welcome")) return new Game(link, told);
        }
        System.err.println("The game ended before this agent had joined it.");
        System.exit(0);
        throw new AssertionError("exit does not return");
    }

    /** The agent's id. */
    public int id() {
        return id;
    }

    /** Where the agent stands in round 1. */
    public Location start() {
        return start;
    }

    /** The agent's energy in round 1. */
    public int startEnergy() {
        return startEnergy;
    }

    /** The ids of the agent's team, its own included. It is final once the turns begin. */
    public List<Integer> team() {
        return team;
    }

    /** Roles: "ambulance", "brigade", "police" or "centre", and empty under other rules. */
    public Optional<String> role() {
        for (Fact fact : facts) {
            boolean isOwn = fact.name().equals("member") && fact.number("id").orElse(0) == id;
            if (isOwn) return fact.word("role");
        }
        return Optional.empty();
    }

    /** Roles: those of {@link #team} who have this role. */
    public List<Integer> teammates(String role) {
        // The briefing's members lack those who connect later, but roles go by place in the team.
        int first = 0;
        for (int i = 0; i < ROLES.size(); i++) {
            int count = rules.isOn("roles.on") ? rules.number(HEADCOUNTS.get(i)) : 0;
            int end = Math.min(first + count, team.size());
            if (ROLES.get(i).equals(role)) return team.subList(first, end);
            first = end;
        }
        throw new IllegalArgumentException(role + " is no role; choose from " + ROLES);
    }

    /** What the rule families add to the briefing. */
    public List<Fact> facts() {
        return facts;
    }

    /** The rules in force. */
    public Rules rules() {
        return rules;
    }

    /** The map as known so far. */
    public WorldMap map() {
        return map;
    }

    /** Draw from this, and a game on the same seed plays the same again. */
    public Random random() {
        return random;
    }

    /** Shows on the viewer's map what the agent has in mind. */
    public Easel draw() {
        return easel;
    }

    /** Each turn, until the agent dies or the game ends. A turn ends with the loop's body. */
    public Iterable<Turn> turns() {
        return Turns::new;
    }

    /** Enters a neighbouring cell, at its move cost. STAY_PUT just shows the surroundings. */
    public void move(Direction direction) {
        String word = given(direction, "the direction").word;
        act("{\"type\":\"move\",\"direction\":\"" + word + "\"}");
    }

    /** Digs at the rubble on top of this cell's stack. */
    public void dig() {
        act("{\"type\":\"dig\"}");
    }

    /** Takes out the survivor or group on top of this cell's stack. */
    public void save() {
        act("{\"type\":\"save\"}");
    }

    /** Recharges, where the rule {@code energy.recharge} allows it. */
    public void sleep() {
        act("{\"type\":\"sleep\"}");
    }

    /** Looks at any cell from afar. */
    public void observe(Location at) {
        command("observe", given(at, "the place"));
    }

    /** Gives any rule family's command as the action. {@link Turn#refused} says how it went. */
    public void command(String name) {
        command(name, null, Map.of());
    }

    /** Gives a command that names a cell. */
    public void command(String name, Location at) {
        command(name, at, Map.of());
    }

    /** Gives a command with an Integer or a String under each key. {@code at} may be null. */
    public void command(String name, Location at, Map<String, ?> values) {
        given(name, "the command's name");
        StringBuilder fact = new StringBuilder("{\"type\":" + Json.quote(name));
        if (at != null) fact.append(",\"at\":[" + at.row() + "," + at.col() + "]");
        for (var entry : given(values, "the map of values").entrySet()) {
            Object value = given(entry.getValue(), "a value");
            fact.append("," + Json.quote(given(entry.getKey(), "a key")) + ":");
            fact.append(value instanceof Number ? value : Json.quote(value.toString()));
        }
        act(fact.append('}').toString());
        // Only ARES knows which commands exist. If it refuses this one, the error names its line.
        commandedAt = new Throwable();
    }

    /** Fire: puts water on a cell within the rule {@code fire.range}. */
    public void extinguish(Location at) {
        command("extinguish", given(at, "the place"));
    }

    /** Fire: takes water into the tank. */
    public void refill() {
        command("refill");
    }

    /** Roles: an ambulance takes up a survivor from the top of this cell's stack. */
    public void load() {
        command("load");
    }

    /** Roles: an ambulance sets its survivor down, which at a refuge is the rescue. */
    public void unload() {
        command("unload");
    }

    /** Roles: the police work at a blockade beside them. */
    public void clear(Location at) {
        command("clear", given(at, "the place"));
    }

    /** Dungeon: strikes at a hunter. */
    public void attack(Location at) {
        command("attack", given(at, "the place"));
    }

    /** Survey: shows any cell in full to the team, for the next few rounds. */
    public void scan(Location at) {
        command("scan", given(at, "the place"));
    }

    /**
     * Sends mail to all in reach. It arrives next round. Where the rule {@code communication.cost}
     * is "action", this is an action like any other.
     */
    public void send(String text) {
        post(Json.quote(given(text, "the message")), List.of());
    }

    /** Sends any bytes to all in reach. */
    public void send(byte[] payload) {
        post(hex(payload), List.of());
    }

    /** Sends text to the agents {@code to}, and so to nobody if that is empty. */
    public void send(String text, Collection<Integer> to) {
        given(text, "the message");
        if (!given(to, "the list of ids").isEmpty()) post(Json.quote(text), to);
    }

    /** Sends text to the one agent {@code to}. */
    public void send(String text, int to) {
        send(text, List.of(to));
    }

    /** Sends any bytes to the agents {@code to}, and so to nobody if that is empty. */
    public void send(byte[] payload, Collection<Integer> to) {
        if (!given(to, "the list of ids").isEmpty()) post(hex(payload), to);
    }

    private void post(String payload, Collection<Integer> to) {
        for (Integer id : to) {
            if (given(id, "an id") < 0) throw new IllegalArgumentException(id + " is no id");
        }
        messages.add("{\"to\":" + List.copyOf(to) + ",\"payload\":" + payload + "}");
        if (rules.word("communication.cost").equals("action")) act("null");
    }

    /** ARES hears of the first few actions that are replaced, so that it can log them. */
    private void act(String next) {
        boolean isLost = !action.equals("null") && !action.equals(next);
        if (isLost && replaced.size() < 4) replaced.add(action);
        action = next;
    }

    private static String hex(byte[] payload) {
        given(payload, "the message");
        return "{\"hex\":\"" + HexFormat.of().formatHex(payload) + "\"}";
    }

    private static String variable(String name) {
        return Objects.requireNonNullElse(System.getenv(name), "");
    }

    private final class Turns implements Iterator<Turn> {
        @Override
        public boolean hasNext() {
            if (inTurn) endTurn();
            while (waiting == null) {
                Fields told = link.hear();
                if (told == null) return false;
                // A refused line does not end the turn, so waiting for the next would hang.
                if (told.word("type").equals("unknown")) throw refusal(told.word("reason"));
                if (told.word("type").equals("team")) team = told.list("team");
                if (told.word("type").equals("turn")) waiting = readTurn(told);
            }
            return true;
        }

        @Override
        public Turn next() {
            if (!hasNext()) throw new NoSuchElementException("the game is over for this agent");
            Turn turn = waiting;
            waiting = null;
            inTurn = true;
            return turn;
        }
    }

    private RuntimeException refusal(String reason) {
        var error = new IllegalStateException("ARES refused what this agent sent: " + reason);
        if (commandedAt != null) error.setStackTrace(commandedAt.getStackTrace());
        return error;
    }

    private void endTurn() {
        String answer =
                "\"action\":" + action + ",\"messages\":[" + String.join(",", messages) + "]";
        if (!replaced.isEmpty()) answer += ",\"replaced\":[" + String.join(",", replaced) + "]";
        link.say("{" + answer + easel.take(answer) + "}");
        action = "null";
        messages.clear();
        replaced.clear();
        inTurn = false;
    }

    private Turn readTurn(Fields told) {
        commandedAt = null;
        int round = told.number("round");
        Result result = told.get("result") instanceof Fields it ? readResult(it, round) : null;
        Turn turn =
                new Turn(
                        round,
                        told.number("energy"),
                        told.location("at"),
                        told.optionalNumber("cpu_left_ms"),
                        result,
                        readMail(told.list("mail")),
                        Fact.allOf(told));
        map.look(turn, rules);
        return turn;
    }

    private Result readResult(Fields told, int round) {
        return switch (told.word("type")) {
            case "move", "dig", "save" -> {
                List<Grid> around = new ArrayList<>();
                for (Fields view : told.<Fields>list("around")) {
                    around.add(map.learn(view, round, null, true));
                }
                Grid here = map.learn(told.object("here"), round, told.list("signals"), true);
                yield new Surroundings(here, Collections.unmodifiableList(around));
            }
            case "observe" -> {
                Fields view = told.object("grid");
                if (view == null) yield new Observation(Optional.empty());
                Grid grid = map.learn(view, round, told.list("signals"), false);
                yield new Observation(Optional.of(grid));
            }
            case "sleep" -> new Slept((Boolean) told.get("charged"));
            default -> null;
        };
    }

    private static List<Mail> readMail(List<Fields> messages) {
        List<Mail> mail = new ArrayList<>();
        for (Fields told : messages) {
            byte[] payload;
            if (told.get("payload") instanceof String text) {
                payload = text.getBytes(UTF_8);
            } else if (told.get("payload") instanceof Fields coded
                    && coded.get("hex") instanceof String hex) {
                payload = HexFormat.of().parseHex(hex);
            } else {
                continue;
            }
            mail.add(new Mail(told.number("from"), told.list("to"), payload));
        }
        return Collections.unmodifiableList(mail);
    }
}
