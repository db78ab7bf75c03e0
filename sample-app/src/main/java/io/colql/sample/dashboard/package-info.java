/** Materialized views of the orders, and the figures that are read from them. */
@NullMarked
package io.colql.sample.dashboard;

import org.jspecify.annotations.NullMarked;
