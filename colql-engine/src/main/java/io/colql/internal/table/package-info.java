/** A table as a whole: its writer's lock, its indexes' definitions, its loads and its diagnostics. */
@NullMarked
package io.colql.internal.table;

import org.jspecify.annotations.NullMarked;
