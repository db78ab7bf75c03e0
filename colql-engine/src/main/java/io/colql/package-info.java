/**
 * In-memory columnar tables. Start at {@link io.colql.ColTable}, and name columns with {@link io.colql.Columns#col}.
 *
 * <p>Unless a type says otherwise, it is immutable and safe to share between threads. An exception from the caller's
 * own code (a function, an iterable, a record's constructor) passes through unwrapped; every other failure is a {@link
 * io.colql.ColqlException}.
 *
 * <p>The interfaces that report on a table ({@link io.colql.QueryPlan}, {@link io.colql.QueryInfo}, {@link
 * io.colql.IndexEvent} and the diagnostics) gain methods over time and are not for applications to implement. Their
 * enums gain constants, so a {@code switch} over one needs a default.
 */
@NullMarked
package io.colql;

import org.jspecify.annotations.NullMarked;
