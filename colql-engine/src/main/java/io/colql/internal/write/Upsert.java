package io.colql.internal.write;

import io.colql.internal.index.HashIndex;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.Store;
import io.colql.internal.type.Codec;
import io.colql.internal.util.Hashing;
import io.colql.internal.version.Draft;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.function.BinaryOperator;

/** Writes rows over those that hold their keys, or else at the end, within one statement. */
final class Upsert<T> {
    private final Shape<T> shape;
    private final Draft draft;
    private final HashIndex index;
    private final Codec codec;
    /** The rows that this statement added, by hashed key; the index learns of them only when it ends. */
    private final Long2IntOpenHashMap added = new Long2IntOpenHashMap(0);

    Upsert(Shape<T> shape, Draft draft, HashIndex index) {
        this.shape = shape;
        this.draft = draft;
        this.index = index;
        this.codec = shape.codec(index.column());
        added.defaultReturnValue(-1);
    }

    void put(T value) {
        int holder = claim(value);
        if (holder < 0) {
            shape.append(draft.editor(), value);
        } else {
            shape.write(draft.editor(), holder, value);
        }
    }

    /** Writes the statement's only row, merged with the holder of its key if there is one, and returns its id. */
    int merge(T value, BinaryOperator<T> merge) {
        int holder = claim(value);
        if (holder < 0) {
            return shape.append(draft.editor(), value);
        }
        shape.write(draft.editor(), holder, merge.apply(shape.read(draft.base().store(), holder), value));
        return holder;
    }

    /** Returns the row that holds the value's key; or -1, and then the next row is noted as its holder. */
    private int claim(T value) {
        Object keyValue = shape.valueOf(value, index.column());
        if (keyValue == null) {
            return -1;
        }
        Store store = draft.base().store();
        long key =
                store.column(index.column()).keyOf(codec.encode(draft.editor().column(index.column()), keyValue));
        int holder = index.find(store, key);
        return holder >= 0
                ? holder
                : added.putIfAbsent(Hashing.of(key), draft.editor().nextRow());
    }
}
