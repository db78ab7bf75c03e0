package io.colql.internal.snapshot;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.Schema;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.snapshot.TypeScriptHeader.Extent;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Reads what the TypeScript ColQL's {@code serialize()} writes: the magic, a {@link TypeScriptHeader}, and for each
 * column a little-endian array of {@code capacity} values, of which the first {@code rowCount} count. Booleans are
 * bits, lowest first. There are no nulls and no checksums.
 */
final class TypeScriptReader implements SnapshotReader {
    static final byte[] MAGIC = "COLQL003".getBytes(StandardCharsets.US_ASCII);

    private static final int CHUNK_ROWS = 4096;

    private final ByteSource source;
    private final TypeScriptHeader header;
    private final byte[] bytes = new byte[CHUNK_ROWS * Long.BYTES];
    private final ByteBuffer chunk = Packets.littleEndian(bytes);

    /** Starts after the magic. */
    TypeScriptReader(ByteSource source) {
        this.source = source;
        this.header = new TypeScriptHeader(source);
    }

    @Override
    public Schema schema() {
        return header.schema();
    }

    @Override
    public int rows() {
        return header.rows();
    }

    @Override
    public void readColumns(Shape<?> shape, StoreEditor editor) {
        for (Extent extent : header.extents()) {
            if (extent.start() < source.position()) {
                throw source.damaged(extent.name(), "its bytes overlap the header or another column");
            }
            skipTo(extent.start());
            readColumn(extent, shape, editor);
            skipTo(extent.end());
        }
    }

    /** Reads rather than skips, since a file lets one skip past its end. */
    private void skipTo(long position) {
        while (source.position() < position) {
            source.read(bytes, 0, (int) Math.min(position - source.position(), bytes.length));
        }
    }

    private void readColumn(Extent extent, Shape<?> shape, StoreEditor store) {
        StoredColumn column = shape.column(extent.name());
        ColumnEditor editor = store.column(column.position());
        Codec wanted = column.codec();
        CellCodec saved = (CellCodec) Operand.codecOf(extent.type(), null, null);
        boolean sameCells = extent.type().nullable().equals(column.type().nullable());
        for (int first = 0; first < rows(); first += CHUNK_ROWS) {
            int count = Math.min(rows() - first, CHUNK_ROWS);
            source.read(bytes, 0, (int) TypeScriptHeader.bytesFor(count, extent.bits()));
            for (int offset = 0; offset < count; offset++) {
                int row = first + offset;
                long cell = cellAt(offset, extent, saved);
                try {
                    editor.set(row, sameCells ? cell : wanted.encode(editor, saved.decode(cell)));
                } catch (ColqlException e) {
                    String detail = "cannot hold row " + (row + 1) + " of the snapshot: " + e.detail();
                    throw SnapshotReader.mismatch(shape, extent.name(), detail, e);
                }
            }
        }
    }

    private long cellAt(int offset, Extent extent, CellCodec codec) {
        ColumnType.Kind kind = extent.type().kind();
        long bits = switch (extent.bits()) {
            case 1 -> chunk.get(offset >>> 3) >>> (offset & 7);
            case Byte.SIZE -> chunk.get(offset);
            case Short.SIZE -> chunk.getShort(offset * Short.BYTES);
            case Integer.SIZE -> chunk.getInt(offset * Integer.BYTES);
            default -> chunk.getLong(offset * Long.BYTES);
        };
        if (kind == ColumnType.Kind.FLOAT32 || kind == ColumnType.Kind.FLOAT64) {
            double value =
                    kind == ColumnType.Kind.FLOAT32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
            if (!Double.isFinite(value)) {
                throw source.damaged(extent.name(), "a number is not finite");
            }
            return codec.encodeDouble(value);
        }
        boolean signed = kind == ColumnType.Kind.INT16 || kind == ColumnType.Kind.INT32;
        long cell = signed ? bits : bits & ((1L << extent.bits()) - 1);
        if (!codec.isValid(cell)) {
            throw source.damaged(extent.name(), "a code is past the end of its dictionary");
        }
        return cell;
    }
}
