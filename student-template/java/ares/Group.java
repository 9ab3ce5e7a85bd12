package ares;

/** {@code count} people, saved by one action. {@code energy} is their total. */
public record Group(int id, int count, int energy) implements Layer {}
