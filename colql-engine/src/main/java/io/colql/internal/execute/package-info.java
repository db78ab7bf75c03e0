/**
 * The terminal operations. Each starts an {@link io.colql.internal.execute.Execution}, which times and reports it.
 * Its {@code Reading} picks the versions to read, its {@link io.colql.internal.execute.Selection} follows the plan to
 * the rows, and its {@code RebuildRequests} ask the scheduler for the indexes that it missed.
 */
@NullMarked
package io.colql.internal.execute;

import org.jspecify.annotations.NullMarked;
