/** Streams of selected rows, and the ways to put them in order. */
@NullMarked
package io.colql.internal.scan;

import org.jspecify.annotations.NullMarked;
