package io.colql.internal.write;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.EqualityIndex;
import io.colql.IndexDiagnostics;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.NumberColumn;
import io.colql.ReadQuery;
import io.colql.ScanType;
import io.colql.SortedIndex;
import io.colql.TableView;
import io.colql.TextColumn;
import io.colql.UniqueIndex;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.table.Invariants;
import io.colql.internal.table.TableAccess;
import io.colql.internal.util.Tuning;
import io.colql.testing.ManualExecutor;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When the writer tidies, and that neither rows nor indexes notice. */
@Tag("edges")
class CompactionTest {
    record Item(
            @UniqueIndex long id,
            @UniqueIndex String code,
            @EqualityIndex String tag,
            @SortedIndex Integer rank) {}

    private static final int ROWS = 1_000;
    private static final NumberColumn<Item, Long, Long> ID = col(Item::id);
    private static final TextColumn<Item> TAG = col(Item::tag);

    private final ManualExecutor executor = new ManualExecutor();
    private final ColTable<Item> table = ColTable.builder(Item.class)
            .indexing(IndexingPolicy.defaults().withMode(IndexingPolicy.Mode.BACKGROUND))
            .executor(executor)
            .build();

    @BeforeEach
    void load() {
        table.replaceAll(IntStream.range(0, ROWS)
                .mapToObj(
                        id -> new Item(id, "code" + id, id % 7 == 0 ? null : "tag" + id % 90, id % 5 == 0 ? null : -id))
                .toList());
    }

    @Test
    void rowsAreRenumberedWhenAQuarterOfThemAreHoles() {
        table.where(ID.between(100, 100 + ROWS / 4 - 2)).delete();
        assertHoles(ROWS / 4 - 1, 1);
        table.updateBy(ID, 3L, TAG.to("moved"), col(Item::rank).to(5));
        TableView<Item> old = table.snapshot();
        List<Item> rows = old.query().list();

        table.deleteBy(ID, 0L);
        assertHoles(0, 2);
        assertThat(table.query().list()).isEqualTo(rows.subList(1, rows.size()));
        assertThat(table.diagnostics().indexes()).allMatch(index -> index.state() == IndexState.FRESH);
        assertThat(old.query().list()).isEqualTo(rows);
        assertThat(old.where(TAG.eq("moved")).list()).containsExactly(rows.get(3));
        assertThat(executor.pending()).as("the snapshot is not current").isZero();
    }

    @Test
    void aFewHolesAreLeftAloneUnlessNothingElseIs() {
        int fewest = Tuning.FEWEST_COMPACTED_ROWS;
        table.where(ID.gte(fewest + 2)).delete();
        table.where(ID.lt(fewest - 1)).delete();
        assertHoles(fewest - 1, 2);
        table.query().limit(1).delete();
        assertHoles(0, 3);
        table.query().delete();
        assertHoles(0, 4);
        table.query().delete();
        assertHoles(0, 4);
    }

    @Test
    void anIndexWithoutABuildForgetsItsLogWhenRowsAreRenumbered() {
        table.query().update(col(Item::rank).to(1));
        table.updateBy(ID, ROWS - 1L, col(Item::rank).to(2));
        table.where(ID.lt(ROWS / 2)).delete();
        assertThat(index("sorted:rank").bytes()).isZero();

        table.requestRebuild();
        executor.runAll();
        assertThat(index("sorted:rank").state()).isEqualTo(IndexState.FRESH);
        assertHoles(0, 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void deadTextIsDroppedWithoutRenumbering(boolean built) {
        table.deleteBy(ID, 5L);
        if (!built) {
            table.where(ID.gte(ROWS / 2)).update(TAG.to("bulk"));
        }
        table.updateBy(ID, 1L, TAG.to("first"));
        table.where(TAG.eq("first")).count();
        assertThat(index("equality:tag").state()).isEqualTo(IndexState.QUEUED);
        long before = table.diagnostics().dataBytes();

        String text = "";
        for (int i = 0; i < 500; i++) {
            text = "x".repeat(1_000) + i;
            table.updateBy(ID, 1L, TAG.to(text), col(Item::code).to(text));
        }
        executor.runAll();

        assertThat(table.diagnostics().dataBytes()).isLessThan(before + 200_000);
        assertThat(index("equality:tag").staleDiscardCount())
                .as("the job's codes are outdated")
                .isEqualTo(1);
        assertThat(table.where(TAG.eq(text)).explain().scanType() == ScanType.FULL)
                .isNotEqualTo(built);
        assertThat(table.where(TAG.eq(text)).list())
                .containsExactly(table.findBy(col(Item::code), text).orElseThrow());
        assertHoles(1, 1);
    }

    @Test
    void droppingOneColumnsDeadTextLeavesOtherIndexesAlone() {
        for (int i = 0; i < 100; i++) {
            String text = "x".repeat(1_000) + i;
            assertSequenceGrows(() -> table.updateBy(ID, 1L, TAG.to(text)));
        }
        assertThat(index("equality:tag").generation()).isPositive();
        assertThat(index("sorted:rank").generation()).isZero();
        assertHoles(0, 1);
    }

    @Test
    void aSnapshotFromBeforeACompactionIsNotTakenForCurrent() {
        assertSequenceGrows(() -> table.where(ID.lt(ROWS / 2)).delete());
        assertHoles(0, 2);
    }

    private void assertSequenceGrows(Runnable write) {
        long before = TableAccess.of(table).version().sequence();
        write.run();
        assertThat(TableAccess.of(table).version().sequence()).isGreaterThan(before);
    }

    @Test
    void theTextOfAFewDeletedRowsIsDropped() {
        long before = table.diagnostics().dataBytes();
        for (int i = 0; i < 100; i++) {
            table.insert(new Item(-1, null, "x".repeat(20_000) + i, null));
            table.deleteBy(ID, -1L);
        }
        assertThat(table.diagnostics().dataBytes()).isLessThan(before + 150_000);
        assertHoles(100, 1);
    }

    @Test
    void soIsTextThatOneBatchBothAddsAndOverwrites() {
        table.dropUniqueIndex("code");
        long before = table.diagnostics().dataBytes();
        table.upsertMany(IntStream.range(0, 2_000)
                .mapToObj(i -> new Item(-1, null, "x".repeat(1_000) + i, null))
                .toList());
        assertThat(table.diagnostics().dataBytes()).isLessThan(before + 50_000);
    }

    @Test
    void deletingRowsThatShareALongValueDoesNotSweepTheColumnEachTime() {
        table.query().update(TAG.to("x".repeat(100_000)));
        int sweeps = 0;
        for (long id = 0; id < 100; id++) {
            table.deleteBy(ID, id);
            ValuePool tags = TableAccess.of(table).version().store().column(2).pool();
            // With no rows to pass over, any release since the last sweep would be worth another.
            sweeps += tags.isWorthSweeping(0) ? 0 : 1;
        }
        assertThat(sweeps).isLessThan(3);
    }

    @Test
    void aSnapshotKeepsAnIndexThatIsDropped() {
        TableView<Item> pinned = table.snapshot();
        table.dropUniqueIndex(ID);
        assertThat(pinned.findBy(ID, 1L)).isPresent();
    }

    @Test
    void aFailedWriteLeavesNoTextBehind() {
        long before = table.diagnostics().dataBytes();
        Item duplicate = new Item(1, null, "x".repeat(1_000_000), null);
        assertThatThrownBy(() -> table.insert(duplicate)).hasMessageStartingWith("DUPLICATE_KEY");
        assertThat(table.diagnostics().dataBytes()).isEqualTo(before);
    }

    @Test
    void aSnapshotOfTheCurrentRowsGainsFromARebuild() {
        table.updateBy(ID, 1L, col(Item::rank).to(5));
        ReadQuery<Item> pinned = table.snapshot().where(col(Item::rank).eq(5));
        assertThat(pinned.count()).isEqualTo(1);
        executor.runAll();
        assertThat(pinned.explain().scanType()).isEqualTo(ScanType.INDEX);
        table.deleteBy(ID, 1L);
        assertThat(pinned.count()).isEqualTo(1);
    }

    @Test
    void textThatIsAllInUseIsNotRewritten() {
        table.query().update(item -> new Item(item.id(), item.code(), "y".repeat(100) + item.id(), item.rank()));
        table.rebuildIndexes();
        long generation = index("equality:tag").generation();
        for (long id = 0; id <= ROWS / 2; id++) {
            table.updateBy(ID, 2L, TAG.to("y".repeat(100) + (id % 2)));
        }
        assertThat(index("equality:tag").generation()).isEqualTo(generation);
        assertThat(Compaction.dueFor(TableAccess.of(table).version())).isNull();
        assertHoles(0, 1);
    }

    @Test
    void aCrowdedUniqueIndexIsReplacedBetweenWrites() {
        long before = index("unique:id").bytes();
        table.insertMany(LongStream.range(ROWS, ROWS * 8 / 5)
                .mapToObj(id -> new Item(-id, null, null, null))
                .toList());
        assertThat(index("unique:id").bytes()).isGreaterThan(before * 3 / 2);
        assertHoles(0, 1);
    }

    private IndexDiagnostics index(String name) {
        return table.diagnostics().index(name).orElseThrow();
    }

    private void assertHoles(long holes, long epoch) {
        Invariants.check(table);
        assertThat(table.diagnostics().deletedRows()).isEqualTo(holes);
        assertThat(table.diagnostics().epoch()).isEqualTo(epoch);
    }
}
