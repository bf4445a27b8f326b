/** Ready-made jqwik arbitraries for Sluice's own machines. A host that uses them adds {@code net.jqwik:jqwik} itself. */
@NullMarked
package dev.sluice.verify;

import org.jspecify.annotations.NullMarked;
