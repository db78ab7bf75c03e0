/** Streams of selected rows: scans, lists, windows, and the first rows of an order. */
@NullMarked
package io.colql.internal.scan;

import org.jspecify.annotations.NullMarked;
