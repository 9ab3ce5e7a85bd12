package ares;

/** A place to draw at, which may lie between the centres of cells. */
public record Point(double row, double col) implements Place {}
