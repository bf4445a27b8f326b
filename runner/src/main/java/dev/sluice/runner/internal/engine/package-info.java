/**
 * The one loop: observe, decide, commit, act. It decides nothing about a ticket: the ticket's machine does. References point
 * only down the list of sub-packages: act, observe, decide, report, state, service.
 */
@NullMarked
package dev.sluice.runner.internal.engine;

import org.jspecify.annotations.NullMarked;
