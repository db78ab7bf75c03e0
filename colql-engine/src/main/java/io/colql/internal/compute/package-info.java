/**
 * Computed values. A {@link io.colql.internal.compute.Formula} is an operand made from others. Its cells have a kernel
 * that fills a vector from its inputs' vectors, and a plain twin that gives one row's cell.
 */
@NullMarked
package io.colql.internal.compute;

import org.jspecify.annotations.NullMarked;
