package ares;

/** What a grid is. An agent dies on a fire or killer grid. */
public enum Kind {
    NORMAL,
    CHARGING,
    FIRE,
    KILLER
}
