/**
 * Groups and aggregates, computed a batch at a time on primitive arrays. A plain aggregate is a single group.
 *
 * <p>A {@link io.colql.internal.aggregate.GroupTableBuilder} picks an accumulator for each aggregate, which folds values into
 * arrays by group. A {@link io.colql.internal.aggregate.KeyPacker} turns each row's keys into a number. The {@link
 * io.colql.internal.aggregate.StrategyChooser} then gives each thread totals for all groups or, where groups are very many,
 * deals the rows into partitions first. Both strategies add floating values in the same order: row by row within a run, and
 * then run by run.
 *
 * <p>The result is a {@link io.colql.internal.aggregate.GroupTable}, whose rows are groups. It is filtered, ordered and
 * read by the same code as a table's rows are.
 */
@NullMarked
package io.colql.internal.aggregate;

import org.jspecify.annotations.NullMarked;
