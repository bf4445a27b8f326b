/** Sluice's facts, events, effects and port values as JSON. It needs Jackson, which the host declares. */
@NullMarked
package dev.sluice.workflow.json;

import org.jspecify.annotations.NullMarked;
