package io.colql.internal.track;

import io.colql.internal.execute.Scope;
import io.colql.internal.version.Version;
import io.colql.internal.write.Commit;
import java.util.Map;

/**
 * What one write did to the tables that a query reads. Each map is by a table's scope.
 *
 * @param commits those of the tables whose rows changed
 * @param isReset whether the versions before say nothing of those after, as when a table was reloaded
 */
public record Transition(
        Map<Object, Version> before, Map<Object, Version> after, Map<Object, Commit> commits, boolean isReset) {
    public static Transition of(Scope<?> table, Commit commit) {
        return new Transition(
                Map.of(table, commit.before()), Map.of(table, commit.after()), Map.of(table, commit), commit.isReset());
    }

    /** Returns a reset to the versions after. */
    public Transition asReset() {
        return new Transition(after, after, Map.of(), true);
    }

    public boolean changesNothing() {
        return !isReset && commits.isEmpty();
    }
}
