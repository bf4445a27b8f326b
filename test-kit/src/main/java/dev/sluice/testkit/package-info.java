/** JUnit suites that hold a board or a forge to what Sluice relies on. */
@NullMarked
package dev.sluice.testkit;

import org.jspecify.annotations.NullMarked;
