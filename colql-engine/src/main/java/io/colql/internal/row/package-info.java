/** Rows as callers see them, records and {@link io.colql.Row}s, and the names of their columns. */
@NullMarked
package io.colql.internal.row;

import org.jspecify.annotations.NullMarked;
