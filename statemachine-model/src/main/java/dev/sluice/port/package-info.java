/**
 * What Sluice needs from the outside world, and the values that cross that line. Ports grow by default methods and
 * values by builder methods, so an implementation keeps working in later releases.
 */
@NullMarked
package dev.sluice.port;

import org.jspecify.annotations.NullMarked;
