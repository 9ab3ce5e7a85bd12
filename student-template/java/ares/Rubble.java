package ares;

/** Goes when {@code agents} dig in the same round. Each digger pays {@code energy}. */
public record Rubble(int id, int agents, int energy) implements Layer {}
