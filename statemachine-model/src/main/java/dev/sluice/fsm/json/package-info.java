/**
 * Stores a machine's snapshot as JSON. A host that uses this adds {@code jackson-datatype-jdk8} and
 * {@code jackson-datatype-jsr310} itself, 2.18 or later, which bring the rest of Jackson.
 */
@NullMarked
package dev.sluice.fsm.json;

import org.jspecify.annotations.NullMarked;
