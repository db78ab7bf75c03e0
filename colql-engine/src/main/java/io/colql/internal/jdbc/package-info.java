/**
 * Streams a query's result into a table.
 *
 * <p>A cell takes two steps. A {@link io.colql.internal.jdbc.CellReader} fetches it as the Java value that equals what
 * the database holds, and the {@link io.colql.internal.load.Converter} turns that value into one for the table's column,
 * or refuses it. Only the first step depends on the driver, and all that is known of a database and its drivers stands
 * in its {@link io.colql.internal.jdbc.Dialect}. A driver's metadata suggests a column's type; it never decides whether
 * a value fits.
 */
@NullMarked
package io.colql.internal.jdbc;

import org.jspecify.annotations.NullMarked;
