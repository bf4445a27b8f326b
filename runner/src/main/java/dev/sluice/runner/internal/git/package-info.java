/** Sluice's own clone of a project's repository, and the tickets' branches and worktrees in it. */
@NullMarked
package dev.sluice.runner.internal.git;

import org.jspecify.annotations.NullMarked;
