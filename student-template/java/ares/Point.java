package ares;

/** A place to draw at, which may lie between the centres of grids. */
public record Point(double row, double col) implements Place {}
