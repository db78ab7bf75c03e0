/**
 * A table's data, with no notion of types or indexes.
 *
 * <p>Every value is a <b>cell</b>: a {@code long} whose order is the value's order, or for text a code in the column's
 * {@link io.colql.internal.storage.ValuePool}. A <b>row id</b> is a position in insertion order; a delete only marks
 * it, so ids hold until a compaction. A <b>page</b> packs one column's cells for consecutive row ids. A <b>store</b> is
 * all pages and delete marks at one moment, and never changes.
 *
 * <p>An editor makes the next store, sharing what it does not touch. It copies a page before changing a cell that an
 * earlier store can see, but appends in place: each store knows its own row count and bounds, and reads nothing past
 * them. That is safe because there is one writer at a time, which always starts from the newest store, and because
 * rewriting a word leaves the bits of its earlier rows as they were.
 */
@NullMarked
package io.colql.internal.storage;

import org.jspecify.annotations.NullMarked;
