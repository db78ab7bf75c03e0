package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives rows the numbers of their groups: their packed keys if those are small, or else in order of first sight. */
final class Grouper {
    private final KeyPacker packer;
    private final @Nullable GroupNumbers numbers;
    private final long[][] words;
    private int[] groups = IntArrays.EMPTY_ARRAY;

    Grouper(KeyPacker packer, boolean direct) {
        this.packer = packer;
        this.numbers = direct ? null : new GroupNumbers(packer.words());
        this.words = new long[packer.words()][0];
    }

    /** Returns a number that those of all groups so far are below. */
    int limit() {
        return numbers == null ? (int) packer.limit() : numbers.size();
    }

    /** Returns each row's group, in a buffer that the next call reuses. */
    int[] assign(Batch batch) {
        groups = IntArrays.grow(groups, batch.size(), 0);
        if (numbers == null) {
            packer.pack(batch, groups);
        } else {
            Arrays.setAll(words, word -> LongArrays.grow(words[word], batch.size(), 0));
            packer.packHashed(batch, words, 0);
            numbers.assign(words, 0, batch.size(), groups);
        }
        return groups;
    }

    /** Returns the group here of each group of another, where both number by first sight. */
    int[] absorb(Grouper other) {
        int[] mapping = new int[other.limit()];
        Objects.requireNonNull(numbers)
                .assign(Objects.requireNonNull(other.numbers).keys(), 0, mapping.length, mapping);
        return mapping;
    }
}
