/** The orders table and its routes, written with typed columns. */
@NullMarked
package io.colql.sample.orders;

import org.jspecify.annotations.NullMarked;
