/** Runs a machine as a Spring Statemachine. A host that uses this adds {@code spring-statemachine-core} itself. */
@NullMarked
package dev.sluice.fsm.spring;

import org.jspecify.annotations.NullMarked;
