package ares;

import java.util.Locale;

/** The eight ways to move, and staying put. */
public enum Direction {
    NORTH_WEST(-1, -1),
    NORTH(-1, 0),
    NORTH_EAST(-1, 1),
    EAST(0, 1),
    SOUTH_EAST(1, 1),
    SOUTH(1, 0),
    SOUTH_WEST(1, -1),
    WEST(0, -1),
    STAY_PUT(0, 0);

    final int down;
    final int right;
    final String word = name().toLowerCase(Locale.ROOT);

    Direction(int down, int right) {
        this.down = down;
        this.right = right;
    }
}
