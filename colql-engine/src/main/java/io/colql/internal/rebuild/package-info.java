/**
 * The index runtime. The {@link io.colql.internal.rebuild.Scheduler} decides, a job builds, and the {@link
 * io.colql.internal.rebuild.Rebuilder} joins the two and applies the result. Its state lives outside the versions, so
 * a write never has to carry it along.
 */
@NullMarked
package io.colql.internal.rebuild;

import org.jspecify.annotations.NullMarked;
