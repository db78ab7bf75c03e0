/**
 * Groups and aggregates, computed a batch at a time on primitive arrays. A plain aggregate is a single group.
 *
 * <p>A {@link io.colql.internal.aggregate.KeyPacker} turns each row's keys into a number, and accumulators fold values
 * into arrays by group. A {@link io.colql.internal.aggregate.GroupInput} picks the way from the one to the other: a small
 * number is the group itself, a large one is looked up, and where groups are very many the rows are first dealt into
 * partitions. Every way adds floating values in the same order: row by row within a run, and then run by run.
 *
 * <p>The result is a {@link io.colql.internal.aggregate.GroupTable}, whose rows are groups. It is filtered, ordered and
 * read by the same code as a table's rows are.
 */
@NullMarked
package io.colql.internal.aggregate;

import org.jspecify.annotations.NullMarked;
