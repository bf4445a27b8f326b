/**
 * The forward proxy through which a sandboxed job reaches the network. The build packs this package and Jetty into a
 * jar of their own, which runs as one process for each job.
 */
@NullMarked
package dev.sluice.runner.internal.proxy;

import org.jspecify.annotations.NullMarked;
