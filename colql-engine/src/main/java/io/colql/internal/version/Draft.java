package io.colql.internal.version;

import io.colql.internal.index.HashIndex;
import io.colql.internal.index.Index;
import io.colql.internal.index.OrderedIndex;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;

/** One statement's changes to a version. Nothing shows until the version that it makes is published. */
public final class Draft {
    private final Shape<?> shape;
    private final Version base;
    private final StoreEditor editor;

    public Draft(Shape<?> shape, Version base) {
        this.shape = shape;
        this.base = base;
        this.editor = new StoreEditor(shape.table(), base.store());
    }

    /** Returns the version that the statement reads. */
    public Version base() {
        return base;
    }

    public StoreEditor editor() {
        return editor;
    }

    /** Brings the indexes along, which is when uniqueness is judged, and returns the next version. */
    public Version finish() {
        Store store = editor.toStore();
        long sequence = base.sequence() + 1;
        List<Index> indexes = new ArrayList<>(base.indexes().size());
        for (Index index : base.indexes()) {
            IntList changed = editor.changedRows(index.column());
            indexes.add(
                    index instanceof HashIndex unique
                            ? unique.afterWrite(base.store(), store, changed, shape.codec(index.column()))
                            : ((OrderedIndex) index).afterWrite(store, changed, sequence));
        }
        return new Version(store, List.copyOf(indexes), sequence, base.epoch());
    }
}
