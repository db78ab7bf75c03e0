package io.colql.internal.operand;

import io.colql.ColumnType;
import io.colql.internal.storage.CellSource;
import io.colql.internal.type.Codec;
import io.colql.internal.type.CollectionCodec;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;

/** One element of a collection. It has cells only once each row is repeated for each of its elements. */
public record Element(Operand collection) implements Operand {
    public static Element of(Operand collection) {
        if (collection.type().elementType() == null) {
            throw collection.codec().unsupported("elements", "a set or a list");
        }
        return new Element(collection);
    }

    @Override
    public String name() {
        return collection.name();
    }

    @Override
    public ColumnType type() {
        return Objects.requireNonNull(collection.type().elementType());
    }

    @Override
    public Codec codec() {
        return ((CollectionCodec) collection.codec()).element();
    }

    public Object valueOf(byte[] element) {
        return ((CollectionCodec) collection.codec()).elementOf(element, 0, element.length);
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        throw new IllegalStateException("The rows of " + name() + " were not repeated");
    }

    @Override
    public void forEachTable(Consumer<Object> action) {
        collection.forEachTable(action);
    }

    @Override
    public void addColumns(BitSet columns) {
        collection.addColumns(columns);
    }
}
