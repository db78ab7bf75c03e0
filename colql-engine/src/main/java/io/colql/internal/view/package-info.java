/**
 * Materialized views: tables whose rows are a query's result.
 *
 * <p>A {@link io.colql.internal.view.MaterializedView} takes part in each write to its sources. Its {@link
 * io.colql.internal.view.Content} turns the affected rows of the query's table into rows of the view, and {@link
 * io.colql.internal.view.ViewEditor} writes those that differ. Between writes a view knows rows only by their values,
 * never by their ids or codes, so tidying a source does not concern it.
 */
@NullMarked
package io.colql.internal.view;

import org.jspecify.annotations.NullMarked;
