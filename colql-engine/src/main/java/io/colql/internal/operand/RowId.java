package io.colql.internal.operand;

import io.colql.ColumnType;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.type.Codec;
import java.util.BitSet;

/** Each row's place in insertion order. */
public final class RowId extends CellSource implements Operand {
    public static final RowId OPERAND = new RowId();

    private final Codec codec = Operand.codecOf(ColumnType.INT32, null, null);

    private RowId() {
        super(Encoding.EXACT, null);
    }

    @Override
    public String name() {
        return "position";
    }

    @Override
    public ColumnType type() {
        return ColumnType.INT32;
    }

    @Override
    public Codec codec() {
        return codec;
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        return this;
    }

    @Override
    public void addColumns(BitSet columns) {}

    @Override
    public boolean isNull(int row) {
        return false;
    }

    @Override
    public long cell(int row) {
        return row;
    }

    @Override
    public Page page(int index, long[] mask) {
        return bounds(index);
    }

    @Override
    public Page bounds(int index) {
        return Page.counting(Layout.firstRowOf(index));
    }
}
