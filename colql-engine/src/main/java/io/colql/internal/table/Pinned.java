package io.colql.internal.table;

import io.colql.internal.execute.Scope;
import io.colql.internal.index.Index;
import io.colql.internal.version.Version;

/** A scope that stays on the rows of one version. */
public record Pinned<T>(Scope<T> table, Version pinned) implements Scope<T> {
    /** Until the next write the table has the same rows, and perhaps an index that has since been rebuilt. */
    @Override
    public Version version() {
        Version current = table.version();
        if (current.sequence() != pinned.sequence()) {
            return pinned;
        }
        for (Index index : pinned.indexes()) {
            if (current.index(index.handle()) == null) {
                return pinned;
            }
        }
        return current;
    }

    @Override
    public Context<T> context() {
        return table.context();
    }

    @Override
    public boolean isCurrent() {
        return pinned.sequence() == table.version().sequence() && table.isCurrent();
    }
}
