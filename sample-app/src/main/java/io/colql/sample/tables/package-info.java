/** A route that searches any table, written with named columns. */
@NullMarked
package io.colql.sample.tables;

import org.jspecify.annotations.NullMarked;
