/**
 * Loads tables from {@linkplain io.colql.source.Csv CSV files} and {@linkplain io.colql.source.Jdbc databases}, and
 * writes query results as CSV.
 */
@NullMarked
package io.colql.source;

import org.jspecify.annotations.NullMarked;
