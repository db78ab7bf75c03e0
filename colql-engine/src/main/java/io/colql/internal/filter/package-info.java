/**
 * Conditions bound to a table, and the kernels that evaluate them. Negation is pushed down to the comparisons, where
 * it is a complement among the cells that are not null; above them, SQL's unknown behaves as false.
 */
@NullMarked
package io.colql.internal.filter;

import org.jspecify.annotations.NullMarked;
