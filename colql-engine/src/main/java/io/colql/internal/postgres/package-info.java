/**
 * Follows PostgreSQL tables by logical replication. Each followed table is a {@link io.colql.internal.postgres.Member}
 * of its {@link io.colql.internal.postgres.Database}, whose one {@link io.colql.internal.postgres.ChangeStream} reads one
 * temporary {@link io.colql.internal.postgres.Slot}. An {@link io.colql.internal.postgres.Admission} brings tables into it.
 * An <b>LSN</b> is a place in the server's log.
 *
 * <p>A change goes from the slot's {@code Inbox} through {@code ChangeStream}, {@code Member} and {@code ChangeDecoder} to
 * the table's sink, and is published by {@code JointCommit}.
 */
@NullMarked
package io.colql.internal.postgres;

import org.jspecify.annotations.NullMarked;
