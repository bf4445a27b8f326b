/** The real Gitea on loopback, and the people who use it in a test. */
@NullMarked
package dev.sluice.simulators.gitea;

import org.jspecify.annotations.NullMarked;
