/** Random walks through a machine, for jqwik properties. A host that uses them adds {@code net.jqwik:jqwik} itself. */
@NullMarked
package dev.sluice.fsm.jqwik;

import org.jspecify.annotations.NullMarked;
