package io.colql.internal.index.ordered;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.internal.index.RowKeys;
import io.colql.internal.index.UpdateLog;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpdateLogTest {
    private static final int ROWS = 40;
    private static final int LIMIT = 8;

    @ParameterizedTest
    @ValueSource(ints = {LIMIT, 2 * LIMIT, ROWS})
    void holdsEveryRowWrittenSinceItsStartAndStaysBounded(int differentRows) {
        SplittableRandom random = new SplittableRandom(differentRows);
        RowKeys column = SingleColumn.KEY.in(
                SingleColumn.storeOf(LongStream.range(0, ROWS).toArray()));
        long[] lastWrite = new long[ROWS];
        UpdateLog log = UpdateLog.startingAfter(0);
        long cut = 0;
        for (long sequence = 1; sequence < 500; sequence++) {
            // A write that is rolled back appends to the same arrays.
            log.plus(IntList.of(ROWS - 1), column, sequence, LIMIT);
            int[] changed = random.ints(1 + random.nextInt(3), 0, differentRows).toArray();
            log = log.plus(IntList.of(changed), column, sequence, LIMIT);
            for (int row : changed) {
                lastWrite[row] = sequence;
            }
            if (random.nextInt(30) == 0) {
                cut = random.nextLong(log.completeAfter(), sequence + 1);
                log = log.after(cut);
            }

            long start = log.completeAfter();
            assertThat(log.size()).isLessThanOrEqualTo(2 * LIMIT);
            assertThat(rowsOf(log))
                    .containsAll(writtenAfter(start, lastWrite))
                    .isSubsetOf(writtenAfter(Math.max(cut, start - 1), lastWrite));
            if (differentRows <= LIMIT) {
                assertThat(start).as("so few rows never overflow it").isEqualTo(cut);
            }
        }
    }

    private static List<Integer> rowsOf(UpdateLog log) {
        return IntList.of(log.rowsBelow(ROWS));
    }

    private static List<Integer> writtenAfter(long sequence, long[] lastWrite) {
        return IntStream.range(0, ROWS)
                .filter(row -> lastWrite[row] > sequence)
                .boxed()
                .toList();
    }
}
