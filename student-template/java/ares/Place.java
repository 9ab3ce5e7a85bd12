package ares;

/** Where a shape is drawn: the centre of a cell, or any point. */
public sealed interface Place permits Location, Point {}
