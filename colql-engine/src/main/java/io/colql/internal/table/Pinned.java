package io.colql.internal.table;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.execute.Scope;
import io.colql.internal.version.Moment;
import io.colql.internal.version.Version;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A scope that stays on the rows of one version.
 *
 * @param moment the versions of the other tables that its queries may read, or null if they read those as they are now
 */
public record Pinned<T>(
        Scope<T> table, Version pinned, @Nullable Moment moment) implements Scope<T> {
    /** Returns one table of a moment. */
    public static <T> Pinned<T> at(Moment moment, Scope<T> table) {
        Version version = moment.versionOf(Objects.requireNonNull(table.publisher()));
        if (version == null) {
            String detail = "the snapshot lacks this table; name it in Tables.snapshot too";
            throw new ColqlException(ErrorCode.INVALID_ARGUMENT, table.shape().table(), null, detail, null);
        }
        return new Pinned<>(table, version, moment);
    }

    @Override
    public Version version() {
        return pinned.orRebuilt(table.version());
    }

    @Override
    public Scope<?> view(Scope<?> other) {
        return moment == null || other.publisher() == null ? other : at(moment, other);
    }

    @Override
    public Context<T> context() {
        return table.context();
    }

    @Override
    public boolean mayAskForRebuilds() {
        return pinned.sequence() == table.version().sequence() && table.mayAskForRebuilds();
    }
}
