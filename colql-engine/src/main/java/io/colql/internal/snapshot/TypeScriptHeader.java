package io.colql.internal.snapshot;

import io.colql.ColumnType;
import io.colql.Schema;
import io.colql.internal.util.Limits;
import io.colql.internal.util.Messages;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The header of a TypeScript snapshot: a 32-bit length, then a JSON object with {@code version}, {@code rowCount},
 * {@code capacity} and {@code columns}. A column has {@code name}, {@code kind} ({@code numeric} with {@code type},
 * {@code dictionary} with {@code values}, or {@code boolean}), {@code byteOffset} and {@code byteLength}.
 */
final class TypeScriptHeader {
    private static final int VERSION = 1;
    private static final int MAX_BYTES = 16 << 20;
    private static final long MAX_WHOLE_NUMBER = (1L << 53) - 1;

    private final ByteSource source;
    private final int rows;
    private final long capacity;
    private final Schema schema;
    private final List<Extent> extents = new ArrayList<>();

    /**
     * Where a column's values lie in the file.
     *
     * @param bits the size of one value
     */
    record Extent(String name, ColumnType type, int bits, long start, long end) {}

    TypeScriptHeader(ByteSource source) {
        this.source = source;
        Map<?, ?> header = as(Map.class, readJson(), "an object");
        long version = number(header, "version", MAX_WHOLE_NUMBER);
        if (version != VERSION) {
            throw version > VERSION ? source.tooNew(version, VERSION) : source.damaged("its version is 0");
        }
        if (header.containsKey("indexes")) {
            throw source.damaged("its header has indexes, which a snapshot never holds");
        }
        this.capacity = number(header, "capacity", MAX_WHOLE_NUMBER);
        this.rows = (int) number(header, "rowCount", Math.min(capacity, Limits.ROWS));
        Schema.Builder columns = Schema.builder();
        for (Object column : as(List.class, header.get("columns"), "a list of columns")) {
            Extent extent = extentOf(as(Map.class, column, "an object for each column"));
            source.declared(() -> columns.column(extent.name(), extent.type()));
            extents.add(extent);
        }
        this.schema = source.declared(columns::build);
        extents.sort(Comparator.comparingLong(Extent::start));
    }

    static long bytesFor(long values, int bits) {
        return (values * bits + Byte.SIZE - 1) / Byte.SIZE;
    }

    int rows() {
        return rows;
    }

    Schema schema() {
        return schema;
    }

    /** Returns the columns in the order of their bytes. */
    List<Extent> extents() {
        return extents;
    }

    private @Nullable Object readJson() {
        long length = Integer.toUnsignedLong(
                Packets.littleEndian(source.read(Integer.BYTES)).getInt());
        if (length > MAX_BYTES) {
            throw source.damaged("expected a header of at most " + MAX_BYTES + " bytes, got " + length);
        }
        byte[] bytes = source.read((int) length);
        if (!Utf8.isValid(bytes, bytes.length)) {
            throw source.damaged("its header is not UTF-8");
        }
        return Json.parse(
                new String(bytes, StandardCharsets.UTF_8), fault -> source.damaged("its header is not JSON: " + fault));
    }

    private Extent extentOf(Map<?, ?> column) {
        String name = as(String.class, column.get("name"), "a column's name");
        ColumnType type = typeOf(name, column);
        int bits = bitsOf(type);
        long start = number(column, "byteOffset", MAX_WHOLE_NUMBER);
        long length = number(column, "byteLength", MAX_WHOLE_NUMBER);
        if (length != bytesFor(capacity, bits)) {
            throw source.damaged(name, "expected a byteLength of " + bytesFor(capacity, bits) + ", got " + length);
        }
        return new Extent(name, type, bits, start, start + length);
    }

    private ColumnType typeOf(String name, Map<?, ?> column) {
        String kind = as(String.class, column.get("kind"), "a column's kind");
        return switch (kind) {
            case "numeric" -> numeric(name, as(String.class, column.get("type"), "a numeric column's type"));
            case "dictionary" -> dictionary(as(List.class, column.get("values"), "a dictionary's values"));
            case "boolean" -> ColumnType.BOOLEAN;
            default -> throw source.damaged(name, "unknown kind " + Messages.describe(kind));
        };
    }

    private ColumnType numeric(String name, String type) {
        return switch (type) {
            case "int16", "int32", "uint8", "uint16", "uint32", "float32", "float64" -> ColumnType.parse(type);
            default -> throw source.damaged(name, "unknown numeric type " + Messages.describe(type));
        };
    }

    private ColumnType dictionary(List<?> values) {
        List<String> texts = values.stream()
                .map(value -> as(String.class, value, "text for a dictionary's value"))
                .toList();
        return source.declared(() -> ColumnType.dictionary(texts));
    }

    private static int bitsOf(ColumnType type) {
        int values = type.values().size();
        return switch (type.kind()) {
            case BOOLEAN -> 1;
            case UINT8 -> Byte.SIZE;
            case INT16, UINT16 -> Short.SIZE;
            case FLOAT64 -> Long.SIZE;
            case DICTIONARY -> values <= 0xFF ? Byte.SIZE : values <= 0xFFFF ? Short.SIZE : Integer.SIZE;
            default -> Integer.SIZE;
        };
    }

    private long number(Map<?, ?> object, String field, long max) {
        if (object.get(field) instanceof Double number && number >= 0 && number <= (double) max && number % 1 == 0) {
            return number.longValue();
        }
        throw source.damaged("expected a whole number from 0 to " + max + " for " + field + " in its header");
    }

    private <V> V as(Class<V> type, @Nullable Object value, String expected) {
        if (value == null || !type.isInstance(value)) {
            throw source.damaged("expected " + expected + " in its header");
        }
        return type.cast(value);
    }
}
