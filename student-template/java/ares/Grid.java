package ares;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What is known of one cell. The fields after {@code seen} tell how it was in that round.
 *
 * @param at its place
 * @param kind whether it recharges or kills
 * @param moveCost the energy that it takes to enter, or empty while the rules hide it
 * @param survivors the briefing's figure, never updated: see the rule {@code briefing.survivors}
 * @param seen the round of the last turn that showed this cell, or empty if none has
 * @param top null for an empty stack, and for a cell not yet seen
 * @param agents the ids of the agents on it, of every team
 * @param signals each layer's life signal, from the top; only standing on the cell or observing it
 *     gives them
 */
public record Grid(
        Location at,
        Kind kind,
        OptionalInt moveCost,
        int survivors,
        OptionalInt seen,
        Layer top,
        List<Integer> agents,
        Optional<List<Integer>> signals) {}
