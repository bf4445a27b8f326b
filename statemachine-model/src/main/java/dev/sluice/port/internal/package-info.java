/** Support for Sluice's own modules. Not part of the API. */
@NullMarked
package dev.sluice.port.internal;

import org.jspecify.annotations.NullMarked;
