/**
 * What a query tests, orders, groups, aggregates or returns for each row. An <b>operand</b> belongs to a table but to no
 * version. An {@link io.colql.internal.operand.Evaluator} opens it on one store, which gives its cells.
 */
@NullMarked
package io.colql.internal.operand;

import org.jspecify.annotations.NullMarked;
