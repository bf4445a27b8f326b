/** Loopback stand-ins for the outside services, and the suites that every board and forge passes. For tests only. */
@NullMarked
package dev.sluice.simulators;

import org.jspecify.annotations.NullMarked;
