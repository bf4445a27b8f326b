package dev.sluice.workflow;

/** A ticket's text as it stood when its run was dispatched. Later edits reach no prompt of that run. */
public record Brief(String key, String title, String body) {}
