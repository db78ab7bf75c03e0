package io.colql.internal.write;

import io.colql.internal.version.Version;
import org.jspecify.annotations.Nullable;

/**
 * One table's part of a write that is ready to be published.
 *
 * @param commit null if no row changes
 */
record Prepared(
        Writer<?> writer,
        Version before,
        Version after,
        @Nullable Commit commit) {
    static Prepared of(Writer<?> writer, Draft draft) {
        return new Prepared(writer, writer.version(), draft.version(), draft.toCommit(writer.nextCommitNumber()));
    }
}
