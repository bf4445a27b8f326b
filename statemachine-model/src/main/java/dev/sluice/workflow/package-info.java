/** The events, effects and facts that Sluice's machines share. One engine runs any machine that speaks them. */
@NullMarked
package dev.sluice.workflow;

import org.jspecify.annotations.NullMarked;
