package io.colql.internal.live;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.Condition;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.UniqueIndex;
import io.colql.feed.Await;
import io.colql.feed.Follower;
import io.colql.source.Csv;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("edges")
class KeepOnlyTest {
    /** A shelf's number is unique only within its store. */
    record Copy(
            @PrimaryKey int id, int storeId, @UniqueIndex int shelf) {}

    private static ColTable<Copy> keeping(Condition<Copy> condition) {
        return ColTable.builder(Copy.class).keepOnly(condition).build();
    }

    private static List<Copy> copies(int count) {
        return IntStream.range(0, count)
                .mapToObj(id -> new Copy(id, id % 3, id / 3))
                .toList();
    }

    @Test
    void noWriteShowsARowOutsideTheCondition() {
        ColTable<Copy> copies =
                ColTable.builder(Copy.class).keepOnly(col(Copy::storeId).eq(1)).build();
        copies.insertMany(copies(9));
        assertThat(copies.query().distinct("id")).containsExactly(1, 4, 7);

        copies.write(tx -> {
            tx.upsert(new Copy(4, 2, 0));
            tx.updateByKey(7, col(Copy::storeId).to(0));
            assertThat(tx.size()).isEqualTo(1);
        });
        assertThat(copies.query().list()).containsExactly(new Copy(1, 1, 0));
    }

    @Test
    void loadsKeepTheLastRowsThatMeetIt() {
        ColTable<Copy> copies = ColTable.builder(Copy.class)
                .keepOnly(col(Copy::storeId).gt(0))
                .keepOnly(col(Copy::storeId).lt(2))
                .maxRows(1000)
                .build();
        List<Copy> source = copies(30_000);
        List<Copy> expected =
                source.stream().filter(copy -> copy.storeId() == 1).skip(9000).toList();
        String csv = source.stream()
                .map(copy -> copy.id() + "," + copy.storeId() + "," + copy.shelf())
                .collect(Collectors.joining("\n", "id,storeId,shelf\n", "\n"));

        assertThat(copies.replaceAll(source)).isEqualTo(1000);
        assertThat(copies.query().list()).isEqualTo(expected);
        Csv.from("copies.csv", () -> new ByteArrayInputStream(csv.getBytes(UTF_8)))
                .replaceRowsOf(copies);
        assertThat(copies.query().list()).isEqualTo(expected);
    }

    @Test
    void aSnapshotOfOtherRowsIsSiftedAndGivesNoPositionToGoOnFrom() {
        ColTable<Copy> first = keeping(col(Copy::id).in(List.of(1, 4)));
        List<String> positions = new CopyOnWriteArrayList<>();
        follow(first, positions);
        ByteArrayOutputStream snapshot = new ByteArrayOutputStream();
        first.writeTo(snapshot);

        for (ColTable<Copy> table : List.of(
                keeping(col(Copy::id).in(List.of(4, 1))),
                keeping(col(Copy::id).in(List.of(4, 7))),
                ColTable.of(Copy.class))) {
            table.restore(new ByteArrayInputStream(snapshot.toByteArray()));
            positions.add(table.size() + " rows");
            follow(table, positions);
        }
        assertThat(positions).containsExactly("null", "2 rows", "9", "1 rows", "null", "2 rows", "null");
    }

    private static void follow(ColTable<Copy> table, List<String> positions) {
        try (Follower follower = Follower.start(table, sink -> {
            positions.add(String.valueOf(sink.position()));
            copies(9).stream().filter(copy -> copy.storeId() == 1).forEach(sink::upsert);
            sink.commit("9");
            sink.caughtUp(sink.mark());
            while (sink.isOpen()) {
                sink.pause(Duration.ofDays(1));
            }
        })) {
            Await.until(() -> follower.status().ready());
        }
    }

    @Test
    void aConditionThatCannotBeKeptIsRefused() {
        ColTable<Copy> other = ColTable.of(Copy.class);
        assertRefused(
                ErrorCode.INVALID_QUERY,
                () -> keeping(lookup(col(Copy::id), other, col(Copy::shelf)).eq(1)));
        assertRefused(
                ErrorCode.INVALID_COLUMN,
                () -> ColTable.builder(Copy.class).keepOnly(col("store").eq(1)));

        ColTable<Copy> copies = keeping(col("id").times(Long.MAX_VALUE).gt(0));
        assertRefused(ErrorCode.OVERFLOW, () -> copies.insert(new Copy(2, 0, 0)));
    }
}
