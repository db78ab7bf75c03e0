package io.colql.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("edges")
class GroupCacheTest {
    @Test
    void twoCachesAgreeOnTheOrderOfFirstSight() {
        SharedNumbers numbers = new SharedNumbers(1);
        GroupCache[] caches = {new GroupCache(numbers), new GroupCache(numbers)};
        Map<Long, Integer> expected = new HashMap<>();
        SplittableRandom random = new SplittableRandom(1);

        for (int batch = 1; batch < 200; batch++) {
            // Zero is among them, whose bits are those of an empty entry.
            long[] keys = random.longs(batch, 0, 10L * batch)
                    .map(key -> key << (key % 50))
                    .toArray();
            int[] firstSight = Arrays.stream(keys)
                    .mapToInt(key -> expected.computeIfAbsent(key, unused -> expected.size()))
                    .toArray();
            assertThat(assign(caches[batch % 2], keys)).isEqualTo(firstSight);
        }
    }

    @Test
    void keysWhoseWordsMixToTheSameNumberStayApart() {
        GroupCache cache = new GroupCache(new SharedNumbers(2));

        List<int[]> rounds = List.of(
                assign(cache, new long[] {0}, new long[] {GroupCache.GOLDEN_RATIO}),
                assign(cache, new long[] {0}, new long[] {GroupCache.GOLDEN_RATIO}),
                assign(cache, new long[] {1, 5, 0}, new long[] {0, 5, GroupCache.GOLDEN_RATIO}));

        assertThat(rounds).containsExactly(new int[] {0}, new int[] {0}, new int[] {1, 2, 0});
    }

    @Test
    void noKeyIsTakenForAnEmptyEntry() {
        GroupCache cache = new GroupCache(new SharedNumbers(1));
        assign(cache, new long[] {7});
        long inverse = BigInteger.valueOf(GroupCache.GOLDEN_RATIO)
                .modInverse(BigInteger.ONE.shiftLeft(Long.SIZE))
                .longValue();

        // Their hashes are 0, 1, 2 and -1.
        assertThat(assign(cache, new long[] {0, inverse, 2 * inverse, -inverse}))
                .containsExactly(1, 2, 3, 4);
    }

    private static int[] assign(GroupCache cache, long[]... words) {
        int[] groups = new int[words[0].length];
        cache.assign(words, groups.length, groups);
        return groups;
    }
}
