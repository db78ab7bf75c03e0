/** Rows as callers see them, records and {@link io.colql.Row}s, and how they map to columns. */
@NullMarked
package io.colql.internal.row;

import org.jspecify.annotations.NullMarked;
