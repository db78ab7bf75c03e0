package io.colql.internal.snapshot;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.feed.Follower;
import io.colql.internal.snapshot.ReleasedFiles.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Opens the files that each release's own build wrote. {@link ReleasedFiles} says what they hold. */
@Tag("edges")
class ReleasedFilesTest {
    static List<String> releases() throws IOException {
        return Files.readAllLines(Path.of("../.ci/released"));
    }

    /** The first release had no feeds, and only format 1. */
    static List<String> releasesWithFeeds() throws IOException {
        return releases().stream().skip(1).toList();
    }

    private static byte[] file(String release, String name) {
        return Samples.fixture("released/" + release + "/" + name);
    }

    @ParameterizedTest
    @MethodSource("releases")
    void everyTypeComesBackWithItsValues(String release) {
        byte[] file = file(release, "types.colql");
        List<Row> expected = ReleasedFiles.rows();

        ColTable<Row> read = Samples.read(file);
        ColTable<Row> restored =
                Samples.restored(ColTable.builder(ReleasedFiles.schema()).build(), file);

        assertThat(read.schema()).isEqualTo(ReleasedFiles.schema());
        assertSameRows(read, expected);
        assertSameRows(restored, expected);
    }

    @ParameterizedTest
    @MethodSource("releases")
    void recordsComeBackAndAreIndexed(String release) {
        List<Order> expected = ReleasedFiles.orders();
        Order last = expected.get(expected.size() - 1);

        ColTable<Order> orders = Samples.restored(ColTable.of(Order.class), file(release, "orders.colql"));

        assertSameRows(orders, expected);
        assertThat(orders.findBy(col(Order::id), last.id())).contains(last);
        assertThat(orders.where(col(Order::placedAt).gte(last.placedAt())).list())
                .containsExactly(last);
    }

    @ParameterizedTest
    @MethodSource("releases")
    void anEmptyTableKeepsItsColumns(String release) {
        ColTable<Row> empty = Samples.read(file(release, "empty.colql"));

        assertThat(empty.schema()).isEqualTo(ReleasedFiles.schema());
        assertThat(empty.size()).isZero();
    }

    @ParameterizedTest
    @MethodSource("releasesWithFeeds")
    void aFollowedTableComesBackWithItsPosition(String release) {
        ColTable<Row> table = Samples.restored(
                ColTable.builder(ReleasedFiles.followedSchema()).key("id").build(), file(release, "followed.colql"));
        assertSameRows(table, ReleasedFiles.followedRows());

        CompletableFuture<String> position = new CompletableFuture<>();
        Follower follower = Follower.start(table, sink -> position.complete(sink.position()));
        try (follower) {
            assertThat(position).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(ReleasedFiles.POSITION);
        }
    }

    /** Row by row, so that a failure shows the one that differs. */
    private static <T> void assertSameRows(ColTable<T> table, List<T> expected) {
        List<T> rows = table.query().list();
        assertThat(rows.size()).isEqualTo(expected.size());
        for (int row = 0; row < rows.size(); row++) {
            assertThat(rows.get(row)).as("row %d", row).isEqualTo(expected.get(row));
        }
    }
}
