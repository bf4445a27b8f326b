/** The engine's side of jobs on workers: places each job, follows it, and takes its work onto the branch. */
@NullMarked
package dev.sluice.runner.internal.remote;

import org.jspecify.annotations.NullMarked;
