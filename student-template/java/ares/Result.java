package ares;

/** What came of an action: {@link Surroundings}, an {@link Observation} or {@link Slept}. */
public interface Result {}
