package dev.sluice.port;

/** Why a job gave no verdict. More may be added. */
public enum Failure {
    RATE_LIMIT,
    TIMEOUT,
    NETWORK,
    /** The answer was missing or malformed. */
    SCHEMA_INVALID,
    /** The job's process vanished without a result. */
    LOST,
    /** The agent stopped itself at the budget that it was given. */
    OVER_BUDGET,
    AUTH,
    BILLING,
    /** The agent's program couldn't be found or run. */
    MISSING_PROGRAM,
    AGENT_ERROR
}
