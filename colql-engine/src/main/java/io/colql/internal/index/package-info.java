/**
 * What every kind of index offers the writer and the planner. An index only proposes rows: the store has the last word
 * on each. The kinds are in the packages below, and know their {@link io.colql.internal.index.IndexKey} only through
 * its methods.
 */
@NullMarked
package io.colql.internal.index;

import org.jspecify.annotations.NullMarked;
