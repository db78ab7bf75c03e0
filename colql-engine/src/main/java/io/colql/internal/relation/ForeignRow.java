package io.colql.internal.relation;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.compute.Formula;
import io.colql.internal.index.IndexKey;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.version.Version;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** The id of the row of another table whose key a row has, or null. All look-ups by the same key share it. */
public final class ForeignRow extends Formula {
    private final Link link;

    ForeignRow(String table, String name, Link link) {
        super(table, name, ColumnType.INT32.nullable(), link.keys(), List.of(link.farEnd()));
        this.link = link;
    }

    /** Fails if the other table has no key, or one that the operands do not fit. */
    static ForeignRow of(String table, String name, List<Operand> keys, OtherTable other) {
        IndexKey key = other.lookupKey();
        String wanted = "the key of table '" + other.shape().table() + "', " + key.name();
        if (key.width() != keys.size()) {
            String detail = "expected a value for each column of " + wanted + ", got " + keys.size();
            throw new ColqlException(ErrorCode.UNIQUE_INDEX_REQUIRED, table, name, detail, null);
        }
        return new ForeignRow(
                table, name, Link.checked(keys, other, List.copyOf(key.columns()), "a look-up by " + wanted + ","));
    }

    public Link link() {
        return link;
    }

    @Override
    public void forEachTable(Consumer<Object> action) {
        super.forEachTable(action);
        action.accept(link.other());
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        Version version = link.versionIn(evaluator);
        HashIndex index = version.unique(Objects.requireNonNull(Link.stored(link.otherKeys())));
        if (index == null) {
            throw codec().failure(ErrorCode.UNIQUE_INDEX_REQUIRED, "the index that it looks rows up by was dropped");
        }
        evaluator.countUse(index.handle().uses());
        Evaluator there = new Evaluator(version.store(), evaluator);
        return new ForeignRowCells(
                codec(),
                new KeyReader(link.keys(), evaluator, link.otherKeys(), there),
                index,
                there,
                link.other().scanThreads());
    }
}
