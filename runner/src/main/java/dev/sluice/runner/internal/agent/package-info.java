/** Writes agents' prompts, words the calls of their programs, and reads their answers. */
@NullMarked
package dev.sluice.runner.internal.agent;

import org.jspecify.annotations.NullMarked;
