/**
 * The model check of a workflow, and jqwik arbitraries for Sluice's own machines. A host that uses the latter adds
 * {@code net.jqwik:jqwik} itself.
 */
@NullMarked
package dev.sluice.verify;

import org.jspecify.annotations.NullMarked;
