package io.colql.internal.rebuild;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.Condition;
import io.colql.FallbackReason;
import io.colql.IndexDiagnostics;
import io.colql.IndexKind;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.PrimaryKey;
import io.colql.QueryPlan;
import io.colql.ScanType;
import io.colql.internal.index.Stage;
import io.colql.internal.table.Invariants;
import io.colql.internal.table.TableAccess;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Indexes on text, elements and several columns go through the same lifecycle as one on a number. */
@Tag("edges")
class IndexShapesTest {
    record Money(long cents) {}

    record Item(
            @PrimaryKey int id,
            String name,
            UUID code,
            String shop,
            Money price,
            Set<String> tags,
            OffsetDateTime at) {}

    private static final int ROWS = 2000;
    private static final OffsetDateTime START = OffsetDateTime.parse("2024-05-31T12:00Z");
    private static final Item WANTED = item(0, 7);

    /** An index, and a condition that finds the rows like {@link #WANTED} through it. */
    enum Shape {
        TEXT("sorted:name", col(Item::name).startsWith("Name 7.")),
        TEXT_IN_ANY_CASE("sorted:lower(name)", col(Item::name).startsWithIgnoreCase("NAME 7.")),
        UUIDS("sorted:code", col(Item::code).between(new UUID(7, 0), new UUID(7, 9))),
        OFFSET_TIMES("sorted:at", col(Item::at).eq(START.plusSeconds(7))),
        ELEMENTS("equality:tags", col(Item::tags).has("tag7")),
        SEVERAL_SORTED(
                "sorted:shop+price.cents",
                col(Item::shop).eq("shop7").and(col(Item::price, Money::cents).lt(8))),
        SEVERAL_EQUAL(
                "equality:shop+price.cents",
                col(Item::shop).eq("shop7").and(col(Item::price, Money::cents).eq(7)));

        final String index;

        @SuppressWarnings("ImmutableEnumChecker")
        final Condition<Item> condition;

        Shape(String index, Condition<Item> condition) {
            this.index = index;
            this.condition = condition;
        }
    }

    private final ManualExecutor executor = new ManualExecutor();
    private final ManualClock clock = new ManualClock();
    private final List<String> events = new ArrayList<>();
    private ColTable<Item> table;
    private Shape shape;

    private static Item item(int id, int n) {
        return new Item(
                id,
                "Name " + n + ".",
                new UUID(n, 1),
                "shop" + n % 10,
                new Money(n),
                Set.of("tag" + n, "all"),
                START.plusSeconds(n).withOffsetSameInstant(ZoneOffset.ofHours(id % 3)));
    }

    private void start(Shape tried) {
        shape = tried;
        String[] kindAndText = shape.index.split(":", 2);
        ColTable.Builder<Item> builder = ColTable.builder(Item.class)
                .indexing(IndexingPolicy.defaults().withMode(IndexingPolicy.Mode.BACKGROUND))
                .executor(executor)
                .clock(clock)
                .onIndexEvent(event -> events.add(event.index() + " " + event.type()));
        table = (kindAndText[0].equals("sorted")
                        ? builder.sortedIndex(kindAndText[1])
                        : builder.equalityIndex(kindAndText[1]))
                .build();
        table.replaceAll(
                IntStream.range(0, ROWS).mapToObj(id -> item(id, id % 500)).toList());
        events.clear();
    }

    @ParameterizedTest
    @EnumSource
    void goesThroughAllFiveStatesAndAnswersInEach(Shape tried) {
        start(tried);
        assertAnswers(IndexState.FRESH, ScanType.INDEX, FallbackReason.NONE);

        table.upsertMany(List.of(item(1, 7), item(507, 8), item(ROWS, 7)));
        assertThat(index().pendingRows()).isEqualTo(3);
        inject(new Faults() {
            @Override
            public void beforeTask(Stage.Phase phase) {
                throw new IllegalStateException("broken task");
            }
        });
        assertAnswers(IndexState.DIRTY, ScanType.PATCHED, FallbackReason.INDEX_DIRTY);
        assertAnswers(IndexState.QUEUED, ScanType.PATCHED, FallbackReason.INDEX_QUEUED);
        executor.runAll();
        assertAnswers(IndexState.FAILED, ScanType.PATCHED, FallbackReason.INDEX_FAILED);

        inject(new Faults() {});
        clock.advance(Duration.ofSeconds(1));
        table.requestRebuild();
        executor.runNext();
        assertAnswers(IndexState.REBUILDING, ScanType.PATCHED, FallbackReason.INDEX_REBUILDING);
        executor.runAll();
        assertAnswers(IndexState.FRESH, ScanType.INDEX, FallbackReason.NONE);

        assertThat(events)
                .map(event -> event.replace(shape.index + " ", ""))
                .containsExactly("DIRTIED", "QUEUED", "STARTED", "FAILED", "QUEUED", "STARTED", "APPLIED");
        assertThat(index())
                .returns(shape.index.split(":", 2)[1], IndexDiagnostics::column)
                .returns(1L, IndexDiagnostics::failureCount)
                .returns(4L, IndexDiagnostics::fallbackCount)
                .returns(6L, IndexDiagnostics::useCount)
                .returns(0L, IndexDiagnostics::pendingRows);
        assertThat(index().bytes()).isGreaterThan(ROWS);
    }

    @ParameterizedTest
    @EnumSource
    void aWriteAfterEachTaskOfAFullBuildIsNotLost(Shape tried) {
        start(tried);
        table.query().update(old -> item(old.id(), (old.id() + 1) % 500));
        assertAnswers(IndexState.DIRTY, ScanType.FULL, FallbackReason.INDEX_DIRTY);

        for (int id = 0; index().rebuildCount() < 2 && executor.runNext(); id++) {
            table.upsert(item(id % 8, id % 2 == 0 ? 7 : 9));
            assertThat(table.where(shape.condition).list()).isEqualTo(scanned());
            Invariants.check(table);
        }

        assertThat(events).contains(shape.index + " APPLIED");
    }

    @ParameterizedTest
    @EnumSource
    void aWriteToOtherColumnsLeavesItFreshAndDroppingItIsReported(Shape tried) {
        start(tried);
        table.updateByKey(3, col(Item::id).to(-3));
        assertAnswers(IndexState.FRESH, ScanType.INDEX, FallbackReason.NONE);

        String text = index().column();
        assertThat(index().kind() == IndexKind.SORTED ? table.dropSortedIndex(text) : table.dropIndex(text))
                .isTrue();

        assertThat(events).containsExactly(shape.index + " DROPPED");
    }

    private void inject(Faults faults) {
        TableAccess.of(table).rebuilder().injectFaults(faults);
    }

    private IndexDiagnostics index() {
        return table.diagnostics().index(shape.index).orElseThrow();
    }

    private List<Item> scanned() {
        Predicate<Item> wanted = item -> item.price().equals(WANTED.price());
        return table.query().filter(wanted).list();
    }

    private void assertAnswers(IndexState state, ScanType scan, FallbackReason fallback) {
        assertThat(index().state()).isEqualTo(state);
        QueryPlan plan = table.where(shape.condition).explain();
        assertThat(plan)
                .returns(shape.index, QueryPlan::selectedIndex)
                .returns(state, QueryPlan::indexState)
                .returns(scan, QueryPlan::scanType)
                .returns(fallback, QueryPlan::fallbackReason);
        assertThat(plan.predicates()).isNotEmpty().noneMatch(predicate -> predicate.contains("7"));
        assertThat(table.where(shape.condition).list()).isNotEmpty().isEqualTo(scanned());
        Invariants.check(table);
    }
}
