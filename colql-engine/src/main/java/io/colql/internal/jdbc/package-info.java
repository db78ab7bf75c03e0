/** Streams a query's result into a table. */
@NullMarked
package io.colql.internal.jdbc;

import org.jspecify.annotations.NullMarked;
