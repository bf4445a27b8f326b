/** What Sluice serves over HTTP, apart from the dashboard's pages. */
@NullMarked
package dev.sluice.runner.internal.web;

import org.jspecify.annotations.NullMarked;
