package ares;

/** The result of sleeping. */
public record Slept(boolean charged) implements Result {}
