/**
 * The program that runs as the job of an Agent Client Protocol agent. It starts the agent, holds one conversation with it,
 * and prints what happens as lines of JSON. It runs from a jar of its own, which alone holds the protocol's SDK.
 */
@NullMarked
package dev.sluice.runner.internal.bridge;

import org.jspecify.annotations.NullMarked;
