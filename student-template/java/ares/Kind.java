package ares;

/** What a cell is. An agent dies on a fire or killer cell. */
public enum Kind {
    NORMAL,
    CHARGING,
    FIRE,
    KILLER
}
