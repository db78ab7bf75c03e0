package io.colql.internal.aggregate;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellSource;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives one thread's rows the numbers of their groups: their packed keys if those are small, or else in order of first sight. */
public final class GroupAssigner {
    private final KeyPacker packer;
    private final @Nullable GroupCache cache;
    private final long[][] words;
    private int[] groups = IntArrays.EMPTY_ARRAY;

    /** Takes no numbers if the packed keys serve. */
    GroupAssigner(KeyPacker packer, @Nullable SharedNumbers numbers) {
        this.packer = packer;
        this.cache = numbers == null ? null : new GroupCache(numbers);
        this.words = new long[packer.words()][0];
    }

    /** Returns an assigner for one thread that reads all the runs. */
    public static GroupAssigner of(Evaluator evaluator, List<CellSource> keys, Runs runs) {
        return new GroupInput(evaluator, keys, runs).assigners().get();
    }

    /** Returns a number that those of all groups so far are below. */
    public int limit() {
        return cache == null ? (int) packer.limit() : cache.limit();
    }

    /** Returns each row's group, in a buffer that the next call reuses. */
    public int[] assign(Batch batch) {
        groups = IntArrays.grow(groups, batch.size(), 0);
        if (cache == null) {
            packer.pack(batch, groups);
        } else {
            for (int word = 0; word < words.length; word++) {
                words[word] = LongArrays.grow(words[word], batch.size(), 0);
            }
            packer.pack(batch, words, 0);
            cache.assign(words, batch.size(), groups);
        }
        return groups;
    }
}
