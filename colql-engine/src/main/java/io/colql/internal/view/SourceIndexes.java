package io.colql.internal.view;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.IndexKind;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexDefinition;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.sort.Collation;
import io.colql.internal.version.Version;
import io.colql.internal.write.Writer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The indexes through which a view finds rows of its sources. They change its speed, and never its rows. */
final class SourceIndexes {
    private record Used(Writer<?> table, IndexHandle index) {}

    private final Set<Used> used = new LinkedHashSet<>();
    private final List<String> added = new ArrayList<>();

    /** Sees to it that a table has an index on those parts of a key that are columns, if they can have one. */
    void provide(Writer<?> table, List<Operand> key) {
        List<StoredColumn> columns = key.stream()
                .filter(part -> part instanceof StoredColumn && part.type().elementType() == null)
                .map(StoredColumn.class::cast)
                .distinct()
                .toList();
        if (columns.stream().noneMatch(column -> column.type().supports(IndexKind.EQUALITY))) {
            return;
        }
        for (Index index : table.version().indexes()) {
            if (serves(index, columns)) {
                used.add(new Used(table, index.handle()));
                return;
            }
        }
        IndexHandle handle = new IndexHandle(IndexDefinition.on(table.shape(), IndexKind.EQUALITY, columns));
        try {
            table.addIndex(handle);
        } catch (ColqlException failure) {
            if (failure.code() != ErrorCode.REBUILD_FAILED) {
                throw failure;
            }
            // The index is there, and the scheduler tries again.
        }
        used.add(new Used(table, handle));
        added.add(table.shape().table() + "." + handle.name());
    }

    private static boolean serves(Index index, List<StoredColumn> columns) {
        List<StoredColumn> own = index.key().columns();
        if (index.kind() == IndexKind.UNIQUE) {
            return columns.containsAll(own);
        }
        return (index.kind() == IndexKind.EQUALITY || index.kind() == IndexKind.SORTED)
                && own.size() >= columns.size()
                && own.subList(0, columns.size()).containsAll(columns)
                && index.key().parts().stream().noneMatch(part -> part.collation() == Collation.FOLDED);
    }

    List<String> added() {
        return List.copyOf(added);
    }

    /** Asks the scheduler about those that are not fresh, as a query that wanted them would. */
    void requestRebuilds() {
        for (Used each : used) {
            Version version = each.table().version();
            Index index = version.index(each.index());
            if (index != null && !index.isFresh(version.store()) && each.table().mayAskForRebuilds()) {
                each.table().context().rebuilder().request(each.index());
            }
        }
    }
}
