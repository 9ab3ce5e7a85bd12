package ares;

import java.util.Optional;

/** The result of observing: distorted by distance, and empty for a place off the map. */
public record Observation(Optional<Grid> grid) implements Result {}
