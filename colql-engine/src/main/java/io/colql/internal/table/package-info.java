/** A table as a whole: its parts put together, its indexes, its loads and its diagnostics. */
@NullMarked
package io.colql.internal.table;

import org.jspecify.annotations.NullMarked;
