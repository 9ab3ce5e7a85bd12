package ares;

/** Where a shape is drawn: the centre of a grid, or any point. */
public sealed interface Place permits Location, Point {}
