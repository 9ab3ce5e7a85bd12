package ares;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * All that the agent is told as its turn starts.
 *
 * @param round counts from 1
 * @param energy the agent's energy
 * @param at the agent's place
 * @param cpuLeftMs the turn's CPU time and the bank together, or empty for an unmetered agent
 * @param result what came of the last turn's action, or null for none or a family's command
 * @param mail the last round's messages, ordered by sender
 * @param facts what the rule families tell: how the last action went, badges, and what is in sight
 */
public record Turn(
        int round,
        int energy,
        Location at,
        OptionalInt cpuLeftMs,
        Result result,
        List<Mail> mail,
        List<Fact> facts) {
    /** The fact of this name that has no place, such as "tank". */
    public Optional<Fact> badge(String name) {
        for (Fact fact : facts) {
            if (fact.name().equals(name) && fact.at().isEmpty()) return Optional.of(fact);
        }
        return Optional.empty();
    }

    /** Why the last action had no effect, such as "blocked_by_wall", if it was refused. */
    public Optional<String> refused() {
        Optional<Fact> verdict = badge("refused");
        return verdict.isPresent() ? verdict.get().word("why") : Optional.empty();
    }

    /** Fire: what is in the agent's tank, and 0 without one. */
    public int water() {
        Optional<Fact> tank = badge("tank");
        return tank.isPresent() ? tank.get().number("water").orElse(0) : 0;
    }

    /** Roles: whether the agent has somebody loaded. */
    public boolean carrying() {
        return badge("load").isPresent();
    }

    /** Roles: the places within earshot from which survivors call for help. */
    public List<Location> calls() {
        List<Location> places = new ArrayList<>();
        for (Fact fact : facts) {
            if (fact.name().equals("call") && fact.at().isPresent()) places.add(fact.at().get());
        }
        return places;
    }
}
