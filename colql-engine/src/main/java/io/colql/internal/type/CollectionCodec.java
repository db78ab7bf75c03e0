package io.colql.internal.type;

import io.colql.ErrorCode;
import io.colql.internal.storage.Elements;
import io.colql.internal.util.Limits;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sets and lists, as their {@link Elements}. A set's are in the order of their bytes, so that equal sets share a cell. A
 * whole number takes eight bytes that order as it does, and a closed set's value is its name, so that a file outlives a
 * change to the enum.
 */
public final class CollectionCodec extends BytesCodec {

    private final Codec element;
    private final boolean isSet;

    CollectionCodec(ValueType type, Codec element, @Nullable String table, @Nullable String column) {
        super(type, table, column);
        this.element = element;
        this.isSet = type.javaType() == Set.class;
    }

    public Codec element() {
        return element;
    }

    @Override
    public byte[] toBytes(Object value) {
        // A set's order would be an accident in a list.
        if (!(value instanceof Collection<?> values) || (!isSet && value instanceof Set)) {
            throw mismatch(value);
        }
        List<byte[]> elements = new ArrayList<>();
        long bytes = 0;
        long nextCheck = Limits.CELL_BYTES;
        int position = 0;
        for (Object member : values) {
            if (member == null) {
                throw failure(ErrorCode.NULL_VALUE, "expected no null element, got one at position " + position);
            }
            byte[] encoded = elementBytes(member);
            elements.add(encoded);
            position++;
            // A collection far past the limit is refused before its copy can fill the heap.
            bytes += encoded.length + 1L;
            if (bytes > nextCheck) {
                bytes = settle(elements);
                nextCheck = Math.max(Limits.CELL_BYTES, bytes + Limits.CELL_BYTES / 4);
            }
        }
        return join(elements);
    }

    /** Returns the collection of some elements' bytes. It may reorder the list. */
    public byte[] join(List<byte[]> elements) {
        settle(elements);
        return Elements.join(elements);
    }

    /** Puts a set's elements in order, and returns their size or refuses it. */
    private long settle(List<byte[]> elements) {
        if (isSet) {
            sortDistinct(elements);
        }
        long size = Elements.sizeOf(elements);
        if (size > Limits.CELL_BYTES) {
            throw failure(
                    ErrorCode.LIMIT_EXCEEDED,
                    "expected at most " + Limits.CELL_BYTES + " bytes of elements, got " + size + " or more");
        }
        return size;
    }

    /** Sorts elements by their bytes, and drops the repeats. */
    public static void sortDistinct(List<byte[]> elements) {
        elements.sort(Arrays::compareUnsigned);
        int kept = 0;
        for (int i = 0; i < elements.size(); i++) {
            if (kept == 0 || !Arrays.equals(elements.get(kept - 1), elements.get(i))) {
                elements.set(kept++, elements.get(i));
            }
        }
        elements.subList(kept, elements.size()).clear();
    }

    private byte[] elementBytes(Object value) {
        return element instanceof CellCodec cells
                ? bytesOf(cells.encode(value))
                : ((BytesCodec) element).toBytes(value);
    }

    /** Returns the bytes of an element that is not interned. */
    public byte[] bytesOf(long cell) {
        List<String> names = element.type().values();
        return names.isEmpty()
                ? ByteBuffer.allocate(Long.BYTES).putLong(cell + Long.MIN_VALUE).array()
                : names.get((int) cell).getBytes(StandardCharsets.UTF_8);
    }

    /** Returns the bytes of the element that equals a literal, or null if none can, as for 1.5 among whole numbers. */
    public byte @Nullable [] locateElement(@Nullable Object literal) {
        if (element instanceof CellCodec cells) {
            Position position = cells.locate(element.literal(literal));
            return position.isExact() ? bytesOf(position.floor()) : null;
        }
        return elementBytes(element.literal(literal));
    }

    public Object elementOf(byte[] bytes, int from, int to) {
        if (element instanceof BytesCodec interned) {
            return interned.fromBytes(bytes, from, to);
        }
        return element.type().values().isEmpty()
                ? ((CellCodec) element)
                        .decode(ByteBuffer.wrap(bytes, from, to - from).getLong() - Long.MIN_VALUE)
                : element.convert(new String(bytes, from, to - from, StandardCharsets.UTF_8));
    }

    @Override
    public Object fromBytes(byte[] bytes, int from, int to) {
        List<Object> values = new ArrayList<>();
        for (int at = from; at < to; at = Elements.end(bytes, at)) {
            values.add(elementOf(bytes, Elements.start(bytes, at), Elements.end(bytes, at)));
        }
        return isSet ? Collections.unmodifiableSet(new LinkedHashSet<>(values)) : Collections.unmodifiableList(values);
    }

    @Override
    public Object convert(Object value) {
        byte[] bytes = toBytes(value);
        return fromBytes(bytes, 0, bytes.length);
    }

    @Override
    Object parseKind(String text) {
        return ListText.split(text).stream().map(element::parse).toList();
    }

    @Override
    String expectedKind() {
        return (isSet ? "a Set" : "a List") + " of " + element.type() + ", in text written as a,b,\"c,d\"";
    }
}
