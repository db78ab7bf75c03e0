package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import org.jspecify.annotations.Nullable;

/** Gives one thread's rows the numbers of their groups: their packed keys if those are small, or else in order of first sight. */
final class GroupAssigner {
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

    /** Returns a number that those of all groups so far are below. */
    int limit() {
        return cache == null ? (int) packer.limit() : cache.limit();
    }

    /** Returns each row's group, in a buffer that the next call reuses. */
    int[] assign(Batch batch) {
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
