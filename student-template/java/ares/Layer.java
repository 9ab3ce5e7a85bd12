package ares;

/** One layer of a stack: {@link Rubble}, a {@link Survivor} or a {@link Group}. */
public interface Layer {
    /** The same for the whole game, and no other layer's. */
    int id();
}
