package io.colql.internal.snapshot;

import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.ValuePool;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a store in the newest format that {@link FormatReader} describes. It packs the live cells anew and never copies a
 * page, whose spare lanes may hold deleted or uncommitted values. So the bytes depend on the rows and their position alone.
 */
final class FormatWriter {
    private final Store store;
    private final Packets.Output out;
    private final Block block = new Block();
    private final long[] live = Masks.forPage();
    private final int[] offsets = new int[Layout.PAGE_ROWS];

    private FormatWriter(Store store, Packets.Output out) {
        this.store = store;
        this.out = out;
    }

    static void write(Shape<?> shape, Store store, String position, OutputStream stream) {
        Packets.Output out = new Packets.Output(stream, shape.table());
        FormatWriter writer = new FormatWriter(store, out);
        out.writeCount(store.liveRows());
        out.writeCount(shape.columns().size());
        for (StoredColumn column : shape.columns()) {
            writer.writeText(column.name());
            writer.writeText(column.type().toString());
        }
        writer.writeText(position);
        for (StoredColumn column : shape.columns()) {
            ColumnData data = column.in(store);
            writer.writeColumn(data, data);
            if (data.details() != null) {
                writer.writeColumn(data.details(), data);
            }
        }
        out.finish();
    }

    private void writeText(String text) {
        out.writeCount(text.length());
        for (int i = 0; i < text.length(); i++) {
            out.writeChar(text.charAt(i));
        }
    }

    /** Writes a column's cells, or its details. Those of its null rows are left out as null too. */
    private void writeColumn(ColumnData column, ColumnData owner) {
        Values values = column.isInterned() ? new Values(column.pool()) : null;
        for (int index = 0; index < store.pageCount(); index++) {
            store.liveRows(index, live);
            Page page = column.page(index);
            Page nulls = owner.page(index);
            int count = Masks.positions(live, 0, offsets, 0);
            for (int i = 0; i < count; i++) {
                if (nulls.isNull(offsets[i])) {
                    block.addNull();
                } else {
                    long cell = page.cell(offsets[i]);
                    block.add(values == null ? cell : values.numberOf((int) cell));
                }
                if (block.rows() == Block.ROWS) {
                    writeBlock(values);
                }
            }
        }
        if (block.rows() > 0) {
            writeBlock(values);
        }
    }

    private void writeBlock(@Nullable Values values) {
        if (values != null) {
            values.drainTo(out);
        }
        block.drainTo(out);
    }

    /** Numbers a pool's values in order of first use, which leaves out the dead ones. */
    private static final class Values {
        private final ValuePool pool;
        /** By code, the value's number plus one, or 0 before its first use. */
        private final int[] numbers;

        private final IntArrayList unwritten = new IntArrayList();
        private int count;

        Values(ValuePool pool) {
            this.pool = pool;
            this.numbers = new int[pool.size()];
        }

        int numberOf(int code) {
            if (numbers[code] == 0) {
                numbers[code] = ++count;
                unwritten.add(code);
            }
            return numbers[code] - 1;
        }

        void drainTo(Packets.Output out) {
            out.writeCount(unwritten.size());
            for (int i = 0; i < unwritten.size(); i++) {
                byte[] value = pool.value(unwritten.getInt(i));
                out.writeCount(value.length);
                out.writeBytes(value);
            }
            unwritten.clear();
        }
    }
}
