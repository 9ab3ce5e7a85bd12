package ares;

/** One person, who is dead at energy 0. */
public record Survivor(int id, int energy, int damage, int mass, int mental) implements Layer {}
