package dev.sluice.runner;

/** A ticket's work as a reviewer needs it. */
public interface Change {}
