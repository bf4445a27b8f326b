/** Files and file locks, whose failures count as outages. */
@NullMarked
package dev.sluice.runner.internal.disk;

import org.jspecify.annotations.NullMarked;
