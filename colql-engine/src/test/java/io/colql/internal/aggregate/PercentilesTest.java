package io.colql.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PercentilesTest {
    @Test
    void aSelectionPutsACellWhereASortDoes() {
        SplittableRandom random = new SplittableRandom(1);
        long[] edges = {Long.MIN_VALUE, -1, 0, Long.MAX_VALUE};
        for (int round = 0; round < 2000; round++) {
            int kinds = random.nextInt(6);
            long[] cells = LongStream.generate(
                            () -> kinds < edges.length ? edges[3 - random.nextInt(kinds + 1)] : random.nextLong())
                    .limit(random.nextInt(1, 60))
                    .toArray();
            long[] sorted = Arrays.stream(cells).sorted().toArray();
            int wanted = random.nextInt(cells.length);

            Percentiles.select(cells, 0, cells.length, wanted);

            Arrays.sort(cells, 0, wanted);
            Arrays.sort(cells, wanted + 1, cells.length);
            assertThat(cells).isEqualTo(sorted);
        }
    }
}
