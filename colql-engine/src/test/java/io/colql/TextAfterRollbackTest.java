package io.colql;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A full block of text has bounds by which searches skip it. Those from a write that failed must not outlive it. */
@Tag("edges")
class TextAfterRollbackTest {
    record Item(int id, String name) {}

    @Test
    void findsTextInABlockThatAFailedWriteHadFilled() {
        ColTable<Item> table = ColTable.of(Item.class);
        table.insertMany(items(0, 1001));
        assertThatIllegalStateException()
                .isThrownBy(() -> table.write(writes -> {
                    writes.insertMany(items(1001, 1200));
                    throw new IllegalStateException();
                }));

        Item last = new Item(-1, "zebra");
        Item first = new Item(-2, "ant");
        table.insertMany(List.of(last, first));

        assertThat(table.where(col(Item::name).startsWith("z")).list()).containsExactly(last);
        assertThat(table.where(col(Item::name).lt("b")).list()).containsExactly(first);
    }

    private static List<Item> items(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(id -> new Item(id, "name" + id))
                .toList();
    }
}
