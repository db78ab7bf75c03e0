/**
 * The indexes that a version holds.
 *
 * <p>A unique index is a {@link io.colql.internal.index.HashIndex}, which every write keeps exact. An equality or
 * sorted index is an {@link io.colql.internal.index.OrderedIndex}: a <b>build</b> made from some earlier version, and a
 * <b>change log</b> of the rows updated since. An index only proposes rows; the store has the last word on each.
 */
@NullMarked
package io.colql.internal.index;

import org.jspecify.annotations.NullMarked;
