/** Sample tickets that run through the real engine, with a shell script in place of a coding agent. */
@NullMarked
package dev.sluice.runner.internal.demo;

import org.jspecify.annotations.NullMarked;
