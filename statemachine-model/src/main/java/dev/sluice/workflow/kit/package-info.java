/** The parts that workflows are made of. Start from {@link dev.sluice.workflow.kit.WorkflowBuilder}. */
@NullMarked
package dev.sluice.workflow.kit;

import org.jspecify.annotations.NullMarked;
