package dev.sluice.runner.internal.job;

/** Names a job within its project: the ticket's branch when the job began, and the job's number. */
public record JobId(String branch, int number) {}
