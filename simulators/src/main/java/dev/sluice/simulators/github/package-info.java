/** A stand-in for GitHub: one repository, its pull requests and checks, and one project. */
@NullMarked
package dev.sluice.simulators.github;

import org.jspecify.annotations.NullMarked;
