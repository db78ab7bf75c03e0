package io.colql.internal.storage;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some sources' cells for one row after another. It reads a block of rows ahead, a source at a time: these cache misses
 * overlap, where those of building each row in turn would not.
 */
public final class RowCells {
    /** So many rows in a row from one page are worth a block of their own, which looks each page up once. */
    private static final int NEIGHBOURS = 16;

    private static final int MOST_NEIGHBOURS = 256;

    private final CellSource[] sources;
    private final int[] rows;
    private final int count;

    /** The block's cells, source after source. */
    private final long[] cells;

    private final int stride;
    private @Nullable CellSource knownSource;
    private long knownCell;
    private int blockStart;
    private int blockEnd;
    private int next;
    private int position;
    private int row;

    /** Starts before the first of {@code count} rows. */
    public RowCells(CellSource[] sources, int[] rows, int count) {
        this.sources = sources;
        this.rows = rows;
        this.count = count;
        this.stride = Math.min(count, MOST_NEIGHBOURS);
        this.cells = new long[sources.length * stride];
    }

    /** Starts at its only row. */
    public static RowCells at(CellSource[] sources, int row) {
        RowCells cells = new RowCells(sources, IntArrays.EMPTY_ARRAY, 1);
        cells.next = 1;
        cells.row = row;
        cells.readRow();
        cells.prefetchValues(1);
        return cells;
    }

    /** Notes that all the rows have this cell in a source, which saves its cache misses. The last call holds. */
    public void assume(CellSource source, long cell) {
        knownSource = source;
        knownCell = cell;
    }

    public boolean hasNext() {
        return next < count;
    }

    /** Moves on to the next row. */
    public RowCells next() {
        row = rows[next];
        if (next == blockEnd) {
            readBlock();
        }
        position = next++ - blockStart;
        return this;
    }

    private void readBlock() {
        blockStart = next;
        int left = count - next;
        int neighbours = 1;
        while (neighbours < Math.min(left, stride) && Layout.pageOf(rows[next + neighbours]) == Layout.pageOf(row)) {
            neighbours++;
        }
        if (left == 1) {
            blockEnd++;
            readRow();
        } else if (neighbours >= Math.min(left, NEIGHBOURS)) {
            blockEnd += neighbours;
            readNeighbours(neighbours);
        } else {
            blockEnd += Math.min(left, Addresses.MOST_ROWS);
            readScattered(blockEnd - blockStart);
        }
        prefetchValues(blockEnd - blockStart);
    }

    /** The first loop is short enough for all its cache misses to overlap. */
    private void readRow() {
        for (int i = 0; i < sources.length; i++) {
            cells[i * stride] =
                    sources[i] instanceof ColumnData column ? column.addresses().prefetch(row) : 0;
        }
        for (int i = 0; i < sources.length; i++) {
            cells[i * stride] = sources[i] instanceof ColumnData || !sources[i].isNull(row) ? sources[i].cell(row) : 0;
        }
    }

    private void readNeighbours(int size) {
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] instanceof ColumnData column) {
                Unpacker.gatherRows(column.pageOf(row), rows, next, size, cells, i * stride);
            } else {
                readComputed(i, size);
            }
        }
    }

    private void readScattered(int size) {
        long[] unknown = new long[sources.length];
        @Nullable Addresses[] addresses = new Addresses[sources.length];
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] != knownSource && sources[i] instanceof ColumnData column) {
                Addresses known = column.addresses();
                known.locate(rows, next, size, cells, i * stride);
                addresses[i] = known;
            }
        }
        for (int i = 0; i < sources.length; i++) {
            Addresses known = addresses[i];
            unknown[i] = known == null ? 0 : known.load(size, cells, i * stride);
        }
        for (int i = 0; i < sources.length; i++) {
            Addresses known = addresses[i];
            if (known != null) {
                known.decode(((ColumnData) sources[i]).pages(), unknown[i], rows, next, size, cells, i * stride);
            } else if (sources[i] == knownSource) {
                Arrays.fill(cells, i * stride, i * stride + size, knownCell);
            } else {
                readComputed(i, size);
            }
        }
    }

    private void readComputed(int source, int size) {
        long[] block = new long[size];
        sources[source].readCells(Arrays.copyOfRange(rows, next, next + size), size, block);
        System.arraycopy(block, 0, cells, source * stride, size);
    }

    private void prefetchValues(int size) {
        for (int i = 0; i < sources.length; i++) {
            if (sources[i].isInterned() && !sources[i].pool().isSmall()) {
                Prefetch.values(sources[i].pool(), cells, i * stride, i * stride + size);
            }
        }
    }

    public int row() {
        return row;
    }

    public CellSource source(int index) {
        return sources[index];
    }

    public boolean isNull(int index) {
        return sources[index].isNull(row);
    }

    /** Returns the row's cell in one of the sources. It holds anything if it is null. */
    public long cell(int index) {
        return cells[index * stride + position];
    }
}
