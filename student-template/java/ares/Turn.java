package ares;

import java.util.List;
import java.util.OptionalInt;

/**
 * All that the agent is told as its turn starts.
 *
 * @param round counts from 1
 * @param energy the agent's energy
 * @param at the agent's place
 * @param cpuLeftMs the turn's CPU time and the bank together, or empty for an unmetered agent
 * @param result what came of the last turn's action, or null if there was none
 * @param mail the last round's messages, ordered by sender
 */
public record Turn(
        int round,
        int energy,
        Location at,
        OptionalInt cpuLeftMs,
        Result result,
        List<Mail> mail) {}
