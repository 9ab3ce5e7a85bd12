package ares;

import java.util.List;

/**
 * The result of moving, digging or saving.
 *
 * @param here the agent's own cell
 * @param around the neighbours that are on the map, clockwise from the north-west
 */
public record Surroundings(Grid here, List<Grid> around) implements Result {}
