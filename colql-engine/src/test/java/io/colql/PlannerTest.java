package io.colql;

import static io.colql.Columns.col;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@code explain()} and the query listener say about how rows are found. */
class PlannerTest {
    private static final int ROWS = 50_000;
    private static final List<Item> ITEMS = IntStream.range(0, ROWS)
            .mapToObj(n -> new Item(n, n % 1000, n * 7919 % ROWS, n, n * 31 % 997, "item" + n % 5000))
            .toList();

    record Item(
            @UniqueIndex int id,
            @EqualityIndex int shelf,
            @SortedIndex int price,
            int day,
            int weight,
            @EqualityIndex String name) {}

    private final List<QueryInfo> infos = new ArrayList<>();
    private final ManualExecutor executor = new ManualExecutor();
    private final ManualClock clock = new ManualClock();
    private final ColTable<Item> items = ColTable.builder(Item.class)
            .indexing(IndexingPolicy.defaults().withBackgroundThresholdRows(0))
            .executor(executor)
            .clock(clock)
            .onQuery(infos::add)
            .build();

    @BeforeEach
    void load() {
        items.replaceAll(ITEMS);
        clock.advance(Duration.ofMinutes(1));
        infos.clear();
    }

    private static void assertPlan(Results<?> query, ScanType scan, ReasonCode reason, String index) {
        QueryPlan plan = query.explain();
        assertThat(tuple(plan.scanType(), plan.reasonCode(), plan.selectedIndex()))
                .as("%s", plan)
                .isEqualTo(tuple(scan, reason, index));
    }

    private void assertIndexed(Condition<Item> condition, String index, long candidates) {
        assertPlan(items.where(condition), ScanType.INDEX, ReasonCode.INDEX_SELECTED, index);
        assertThat(items.where(condition).explain().candidateRows()).isEqualTo(candidates);
    }

    @Test
    void theMostSelectiveIndexIsTaken() {
        Condition<Item> shelf = col(Item::shelf).eq(7);

        assertIndexed(shelf, "equality:shelf", 50);
        assertIndexed(col(Item::id).eq(7).and(shelf), "unique:id", 1);
        assertIndexed(col(Item::id).in(List.of(7, 8, 9)), "unique:id", 3);
        assertIndexed(col(Item::shelf).in(List.of(7, 8)), "equality:shelf", 100);
        assertIndexed(col(Item::name).eq("item7"), "equality:name", 10);
        assertIndexed(col(Item::price).eq(7), "sorted:price", 1);
        assertIndexed(col(Item::price).gte(1000).and(shelf).and(col(Item::price).lt(1010)), "sorted:price", 10);
        assertIndexed(col(Item::price).lt(200).and(shelf), "equality:shelf", 50);
        assertIndexed(col(Item::price).gte(20).not(), "sorted:price", 20);
    }

    @Test
    void anOrUsesIndexesOnlyIfEverySideHasOne() {
        Condition<Item> shelf = col(Item::shelf).eq(7);
        QueryPlan plan = items.where(shelf.or(col(Item::price).lt(10))).explain();

        assertThat(plan.scanType()).isEqualTo(ScanType.INDEX);
        assertThat(plan.selectedIndex()).contains("equality:shelf", ",", "sorted:price");
        assertPlan(items.where(shelf.or(col(Item::weight).eq(1))), ScanType.FULL, ReasonCode.NO_INDEX_FOR_COLUMN, null);
    }

    @Test
    void aScanSaysWhy() {
        assertPlan(items.query(), ScanType.FULL, ReasonCode.NO_PREDICATES, null);
        assertPlan(items.where(col(Item::weight).eq(1)), ScanType.FULL, ReasonCode.NO_INDEX_FOR_COLUMN, null);
        assertPlan(items.where(col(Item::shelf).gt(998)), ScanType.FULL, ReasonCode.RANGE_WITHOUT_SORTED_INDEX, null);
        assertPlan(items.where(col(Item::price).gt(10)), ScanType.FULL, ReasonCode.TOO_MANY_CANDIDATES, null);
        assertPlan(items.where(col(Item::shelf).ne(7)), ScanType.FULL, ReasonCode.UNSUPPORTED_OPERATOR, null);
        assertPlan(items.where(col(Item::name).contains("7")), ScanType.FULL, ReasonCode.UNSUPPORTED_OPERATOR, null);
        assertPlan(items.query().filter(item -> true), ScanType.FULL, ReasonCode.CALLBACK_FILTER, null);
    }

    @Test
    void aSortedIndexServesAnOrderWithALimit() {
        Query<Item> dearest = items.query().orderBy(col(Item::price).desc()).limit(3);

        assertPlan(dearest, ScanType.INDEX, ReasonCode.INDEX_ORDER, "sorted:price");
        assertThat(dearest.list()).extracting(Item::price).containsExactly(49_999, 49_998, 49_997);
        assertThat(infos.get(0).rowsScanned()).isLessThan(1000);
    }

    @Test
    void pagesAreRuledOutByTheirBoundsAndScansStopEarly() {
        assertThat(items.where(col(Item::day).between(30_000, 30_009)).count()).isEqualTo(10);
        assertThat(items.where(col(Item::weight).gt(5)).exists()).isTrue();
        assertThat(items.where(col(Item::weight).gt(5)).limit(5).list()).hasSize(5);

        assertThat(infos)
                .hasSize(3)
                .allSatisfy(info -> assertThat(info.rowsScanned()).isBetween(1L, 4096L));
    }

    @Test
    void explainingAStaleIndexChangesNothing() {
        items.query().update(col(Item::price).to(1));
        infos.clear();
        Query<Item> query = items.where(col(Item::price).gt(5));

        assertPlan(query, ScanType.FULL, ReasonCode.INDEX_NOT_FRESH, "sorted:price");
        QueryPlan plan = query.explain();
        assertThat(plan.indexState()).isEqualTo(IndexState.DIRTY);
        assertThat(plan.fallbackReason()).isEqualTo(FallbackReason.INDEX_DIRTY);
        assertThat(plan.schedulerDecision()).isEqualTo(SchedulerDecision.SCHEDULED);
        assertThat(plan.backgroundRebuildScheduled()).isFalse();
        assertThat(executor.pending()).isZero();
        assertThat(infos).isEmpty();
    }

    @Test
    void aPlanPrintsItsShapeWithoutValues() {
        QueryPlan plan = items.where(
                        col(Item::name).contains("secret").and(col(Item::price).gte(49_911)))
                .select("id")
                .explain();

        assertThat(plan.table()).isEqualTo("item");
        assertThat(plan.predicates()).containsExactly("price gte ?", "name contains ?");
        assertThat(plan.columnsRead()).containsExactlyInAnyOrder("price", "name", "id");
        assertThat(plan.toString())
                .contains("item", "INDEX", "sorted:price", "price gte ?")
                .doesNotContain("secret", "49911");
    }

    @Test
    void theListenerHearsOfEachTerminalOperationOnce() {
        Query<Item> query = items.where(col(Item::shelf).eq(7));

        query.list();
        query.first();
        query.count();
        query.limit(5).page();
        query.sum("price");
        query.top(3, "weight");
        items.findBy("id", 7);
        query.update(col("weight").to(0));
        query.delete();

        assertThat(infos)
                .extracting(QueryInfo::operation, QueryInfo::resultCount)
                .containsExactly(
                        tuple("list", 50L),
                        tuple("first", 1L),
                        tuple("count", 50L),
                        tuple("page", 5L),
                        tuple("sum", 50L),
                        tuple("top", 3L),
                        tuple("findBy", 1L),
                        tuple("update", 50L),
                        tuple("delete", 50L));
        assertThat(infos.subList(0, 7))
                .extracting(QueryInfo::materializedRows)
                .containsExactly(50L, 1L, 0L, 5L, 0L, 3L, 1L);
    }

    @Test
    void aQueryIsTimedByTheTablesClock() {
        items.where(col(Item::id).eq(7))
                .filter(item -> {
                    clock.advance(Duration.ofMillis(5));
                    return true;
                })
                .count();

        assertThat(infos).extracting(QueryInfo::duration).containsExactly(Duration.ofMillis(5));
    }

    @Test
    void indexesComeAndGoAtRunTime() {
        Query<Item> query = items.where(col(Item::weight).eq(1));

        items.createIndex(col(Item::weight));
        items.createIndex("weight");
        assertThat(query.explain().selectedIndex()).isEqualTo("equality:weight");
        assertThat(items.dropIndex(col(Item::weight))).isTrue();
        assertThat(items.dropIndex("weight")).isFalse();

        items.createSortedIndex(col(Item::weight));
        assertThat(query.explain().selectedIndex()).isEqualTo("sorted:weight");
        assertThat(items.dropSortedIndex(col(Item::weight))).isTrue();
        assertThat(query.explain().scanType()).isEqualTo(ScanType.FULL);
        assertRefused(ErrorCode.INVALID_COLUMN, () -> items.dropIndex("wieght"));
    }

    @Test
    void aFewKeysBeatANarrowerIndexThatNeedsMuchPatching() {
        record Sale(@UniqueIndex long id, @EqualityIndex int customer) {}
        ColTable<Sale> sales = ColTable.builder(Sale.class)
                .indexing(IndexingPolicy.defaults().withMode(IndexingPolicy.Mode.BACKGROUND))
                .executor(new ManualExecutor())
                .build();
        sales.replaceAll(
                IntStream.range(0, 5_000).mapToObj(id -> new Sale(id, id)).toList());
        Query<Sale> query = sales.where(col(Sale::id).in(List.of(7, 8, 9)))
                .where(col(Sale::customer).eq(8));
        assertThat(query.explain().selectedIndex()).isEqualTo("equality:customer");

        sales.insertMany(
                IntStream.range(5_000, 7_000).mapToObj(id -> new Sale(id, id)).toList());

        assertThat(query.explain().selectedIndex()).isEqualTo("unique:id");
        assertThat(query.explain().candidateRows()).isEqualTo(3);
        assertThat(query.list()).containsExactly(new Sale(8, 8));
    }
}
