package io.colql.internal.aggregate;

import io.colql.internal.scan.SegmentFold;
import io.colql.internal.storage.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects values with the number of a list for each, and then lays each list out in one piece. */
final class ValueLists {
    private static final int LARGEST_CHUNK = 8 * Layout.PAGE_ROWS;

    private final List<Chunk> chunks = new ArrayList<>();
    private final IntConsumer roomCheck;
    private int size;

    /** Takes a check that is told how many more values will be kept, and throws if there is no memory for them. */
    ValueLists(IntConsumer roomCheck) {
        this.roomCheck = roomCheck;
    }

    private static final class Chunk {
        final long[] values;
        final int[] lists;
        int size;

        Chunk(int capacity) {
            this.values = new long[capacity];
            this.lists = new int[capacity];
        }
    }

    /** Lists side by side: each from its start up to that of the next. */
    record Laid(long[] values, int[] starts) {
        int count() {
            return starts.length - 1;
        }

        /** Passes each list's number to a task of each thread's own. */
        void forEach(int threads, Supplier<IntConsumer> tasks) {
            int parts = values.length < LARGEST_CHUNK || threads == 1 ? 1 : Math.min(count(), 16 * threads);
            SegmentFold.forEach(
                    parts,
                    threads,
                    part -> IntStream.range(
                                    (int) ((long) count() * part / parts), (int) (count() * (part + 1L) / parts))
                            .forEach(tasks.get()));
        }
    }

    /** Adds values, to the first list if no others are given. */
    void add(long[] values, int @Nullable [] lists, int count) {
        for (int done = 0, taken; done < count; done += taken, size += taken) {
            Chunk chunk = chunks.isEmpty() ? null : chunks.get(chunks.size() - 1);
            if (chunk == null || chunk.size == chunk.values.length) {
                int capacity = Math.min(Math.max(size, count), LARGEST_CHUNK);
                roomCheck.accept(capacity);
                chunk = new Chunk(capacity);
                chunks.add(chunk);
            }
            taken = Math.min(count - done, chunk.values.length - chunk.size);
            System.arraycopy(values, done, chunk.values, chunk.size, taken);
            if (lists != null) {
                System.arraycopy(lists, done, chunk.lists, chunk.size, taken);
            }
            chunk.size += taken;
        }
    }

    void takeOver(ValueLists other) {
        chunks.addAll(other.chunks);
        size += other.size;
    }

    /** A counting sort, in which each thread counts and then places the values of its own chunks. */
    Laid layOut(int lists, int threads) {
        int parts = (int) Math.max(1, Math.min(threads, size / (LARGEST_CHUNK + (long) lists)));
        int[][] places = new int[parts][lists];
        forEachChunk(parts, (chunk, part) -> count(chunk, places[part]));
        int[] starts = new int[lists + 1];
        for (int list = 0, next = 0; list < lists; starts[++list] = next) {
            for (int[] counts : places) {
                int count = counts[list];
                counts[list] = next;
                next += count;
            }
        }
        long[] values = new long[size];
        forEachChunk(parts, (chunk, part) -> place(chunk, places[part], values));
        chunks.clear();
        return new Laid(values, starts);
    }

    private void forEachChunk(int parts, ObjIntConsumer<Chunk> action) {
        SegmentFold.forEach(
                parts,
                parts,
                part -> chunks.subList(chunks.size() * part / parts, chunks.size() * (part + 1) / parts)
                        .forEach(chunk -> action.accept(chunk, part)));
    }

    private static void count(Chunk chunk, int[] counts) {
        for (int i = 0; i < chunk.size; i++) {
            counts[chunk.lists[i]]++;
        }
    }

    private static void place(Chunk chunk, int[] places, long[] values) {
        for (int i = 0; i < chunk.size; i++) {
            values[places[chunk.lists[i]]++] = chunk.values[i];
        }
    }
}
