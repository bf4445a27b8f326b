package dev.sluice.runner.internal.job;

/** Names a job within its project: the ticket's branch, which never changes, and the job's number. */
public record JobId(String branch, int number) {}
