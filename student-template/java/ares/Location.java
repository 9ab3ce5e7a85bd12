package ares;

import static ares.Arguments.given;

/** The place of a cell. (0, 0) is the north-west corner. */
public record Location(int row, int col) implements Place {
    /** The place one move away, which may be off the map. */
    public Location step(Direction direction) {
        given(direction, "the direction");
        return new Location(row + direction.down, col + direction.right);
    }

    /** The move that heads for {@code other}, whatever lies between. */
    public Direction towards(Location other) {
        int down = Integer.compare(given(other, "the place").row, row);
        int right = Integer.compare(other.col, col);
        for (Direction direction : Direction.values()) {
            if (direction.down == down && direction.right == right) return direction;
        }
        throw new AssertionError("the nine directions cover every case");
    }

    /** The moves to {@code other} if nothing is in the way. Ranges and sight are measured so. */
    public int distance(Location other) {
        given(other, "the place");
        return Math.max(Math.abs(other.row - row), Math.abs(other.col - col));
    }

    // A record's own equals and hashCode are linked on first use, at the cost of that turn's CPU.
    @Override
    public boolean equals(Object other) {
        return other instanceof Location at && at.row == row && at.col == col;
    }

    @Override
    public int hashCode() {
        return row * 1021 + col;
    }
}
