package io.colql.internal.version;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.storage.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a version of a materialized view has beside its rows.
 *
 * @param failure why it cannot be read, if it cannot. Its rows then mean nothing
 * @param basis the rows of each source that it shows, if some of those are of a past moment; and otherwise empty
 */
public record ViewState(@Nullable ColqlException failure, List<Store> basis) {
    /** That of a view that is current, and of any other table. */
    public static final ViewState CURRENT = new ViewState(null, List.of());

    public @Nullable ErrorCode failureCode() {
        return failure == null ? null : failure.code();
    }
}
