package io.colql.internal.write;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.UniqueIndex;
import io.colql.internal.execute.RowKey;
import io.colql.internal.table.Invariants;
import io.colql.internal.table.Table;
import io.colql.internal.table.TableAccess;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each write that changes rows ends in one commit, which tells exactly those rows. */
@Tag("edges")
class CommitTest {
    record Item(@UniqueIndex long id, int stock) {}

    private final ColTable<Item> items = ColTable.of(Item.class);
    private final List<Commit> commits = new ArrayList<>();

    @BeforeEach
    void loadAndListen() {
        items.insertMany(
                LongStream.range(0, 200).mapToObj(id -> new Item(id, 0)).toList());
        TableAccess.of(items).writer().subscribe(commits::add);
        commits.clear();
    }

    @Test
    void aTransactionIsOneCommitOfItsNetEffect() {
        items.write(transaction -> {
            transaction.insertMany(List.of(new Item(200, 0), new Item(201, 0)));
            transaction
                    .where(col(Item::id).in(List.of(5, 6, 200)))
                    .update(col(Item::stock).to(1));
            transaction.upsert(new Item(5, 2));
            transaction.upsert(new Item(7, 0));
            transaction.where(col(Item::id).in(List.of(6, 9, 201))).delete();
        });

        assertThat(commits).singleElement().satisfies(commit -> {
            assertThat(commit.number()).isEqualTo(2);
            assertThat(commit.appendedRows()).containsExactly(200);
            assertThat(commit.updatedRows()).containsExactly(5);
            assertThat(commit.oldRows()).containsExactly(5, 6, 9);
            assertThat(commit.newRows()).containsExactly(5, 200);
        });
    }

    @Test
    void itsRowIdsOutliveTheCompactionThatFollowsIt() {
        items.where(col(Item::id).lt(150)).delete();
        items.updateBy(col(Item::id), 199L, col(Item::stock).to(1));

        assertThat(commits).extracting(Commit::number).containsExactly(2L, 3L);
        assertThat(commits.get(0).oldRows()).hasSize(150).endsWith(149);
        assertThat(commits.get(1).updatedRows()).containsExactly(49);
        assertThat(TableAccess.of(items).shape().read(commits.get(0).before().store(), 149))
                .isEqualTo(new Item(149, 0));
    }

    @Test
    void aReloadIsAReset() {
        items.write(transaction -> {
            transaction.deleteBy(col(Item::id), 1L);
            transaction.replaceAll(List.of(new Item(1, 1), new Item(2, 2)));
            transaction.deleteBy(col(Item::id), 1L);
        });

        assertThat(commits).singleElement().satisfies(commit -> {
            assertThat(commit.isReset()).isTrue();
            assertThat(commit.appendedRows()).containsExactly(1);
            assertThat(commit.oldRows()).isEmpty();
        });
    }

    @Test
    void writesThatChangeNoRowMakeNone() {
        items.createIndex("stock");
        items.upsert(new Item(1, 0));
        items.deleteBy(col(Item::id), -1L);
        assertThatThrownBy(() -> items.insert(new Item(1, 1))).isInstanceOf(ColqlException.class);

        assertThat(commits).isEmpty();
    }

    @Test
    @SuppressWarnings("unchecked")
    void oneStatementCanUpsertAndDeleteTheSameKeys() {
        Table<Item> table = (Table<Item>) TableAccess.of(items);
        table.writer().execute(draft -> {
            KeyedEditor<Item> editor =
                    new KeyedEditor<>(table.shape(), draft, RowKey.tableKey(table.shape(), draft.version()));
            editor.upsert(new Item(1, 1));
            editor.delete(List.of(1));
            editor.upsert(new Item(1, 2));
            editor.upsert(new Item(300, 1));
            editor.delete(List.of(300));
            editor.delete(List.of(301));
            editor.finish();
            return 0;
        });

        assertThat(items.where(col(Item::stock).gt(0)).list()).containsExactly(new Item(1, 2));
        assertThat(commits.get(0).appendedRows()).containsExactly(200);
        assertThat(commits.get(0).oldRows()).containsExactly(1);
        Invariants.check(items);
    }
}
