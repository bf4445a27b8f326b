/** The rules that Sluice's machines share, the scheduler, and what the engine asks of a workflow. Not part of the API. */
@NullMarked
package dev.sluice.workflow.internal;

import org.jspecify.annotations.NullMarked;
