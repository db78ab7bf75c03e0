package io.colql.internal.table;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.EqualityIndex;
import io.colql.SortedIndex;
import io.colql.UniqueIndex;
import io.colql.internal.index.ordered.Build;
import io.colql.internal.index.ordered.OrderedIndex;
import io.colql.internal.version.Version;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The checker passes a table that is sound, and notices each kind of damage. */
@Tag("edges")
class InvariantsTest {
    record Item(
            @UniqueIndex long id,
            @SortedIndex Integer price,
            @EqualityIndex String tag,
            double weight) {}

    private final ColTable<Item> table = ColTable.of(Item.class);
    private Version version;
    private Build build;

    @BeforeEach
    void fillAndChurn() {
        Invariants.check(table);
        table.replaceAll(IntStream.range(0, 9_000)
                .mapToObj(i -> new Item(i ^ 1, i % 9 == 0 ? null : i * 7 % 1_000, "tag" + i % 700, i / 3.0))
                .toList());
        table.where(col(Item::id).between(4_096, 8_191)).delete();
        table.where(col(Item::id).between(64, 200)).delete();
        table.updateBy(col(Item::id), 5L, col(Item::tag).to("new"));
        table.insert(new Item(-1, 3, null, 0));
        Invariants.check(table);
        version = TableAccess.of(table).version();
        build = version.indexes().stream()
                .filter(index -> index.key().reads(1))
                .map(index -> ((OrderedIndex) index).requireBuild())
                .findFirst()
                .orElseThrow();
    }

    @Test
    void noticesARowTwiceInABuild() {
        build.rows()[2] = build.rows()[1];
        assertBroken("stray row");
    }

    @Test
    void noticesAWrongFence() {
        build.fences()[1]++;
        assertBroken("fences");
    }

    @Test
    void noticesAKeyThatTheUniqueIndexLacks() {
        version.store().column(0).page(0).words()[0] ^= 1;
        assertBroken("Broken invariant");
    }

    @Test
    void noticesACellOutsideItsBounds() {
        version.store().column(3).page(0).words()[0] = -1;
        assertBroken("outside its bounds");
    }

    private void assertBroken(String message) {
        assertThatThrownBy(() -> Invariants.check(table))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(message);
    }
}
