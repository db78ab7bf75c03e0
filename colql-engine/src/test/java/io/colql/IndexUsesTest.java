package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.related;
import static io.colql.Columns.search;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.colql.internal.report.QueryReport;
import io.colql.internal.table.TableAccess;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An index that shows no uses gets dropped, so every way of reading one must count. */
class IndexUsesTest {
    private static final int SALES = 20_000;

    record Shop(
            @PrimaryKey int id,
            @UniqueIndex String code,
            @EqualityIndex int region) {}

    record Sale(
            @PrimaryKey int id,
            @EqualityIndex int shop,
            @EqualityIndex int kind,
            int cents,
            @SearchIndex String note) {}

    private final List<QueryInfo> heard = new ArrayList<>();
    private final ColTable<Shop> shops = ColTable.of(Shop.class);
    private final ColTable<Sale> sales =
            ColTable.builder(Sale.class).onQuery(heard::add).build();

    @BeforeEach
    void fill() {
        shops.replaceAll(IntStream.range(0, 2000)
                .mapToObj(id -> new Shop(id, "s" + id, id % 500))
                .toList());
        sales.replaceAll(IntStream.range(0, SALES)
                .mapToObj(id -> new Sale(id, id % 2000, id % 2, id % 97, id % 3 == 0 ? "red kettle" : "pan"))
                .toList());
    }

    private static long uses(ColTable<?> table, String index) {
        return table.diagnostics().index(index).orElseThrow().useCount();
    }

    @Test
    void aPageThatTakesItsTotalFromAnIndexIsAnIndexRead() {
        assertThat(sales.where(col(Sale::kind).eq(1)).limit(20).page().total()).isEqualTo(SALES / 2);

        assertThat(uses(sales, "equality:kind")).isOne();
        assertThat(heard)
                .extracting(QueryInfo::scanType, QueryInfo::selectedIndex)
                .containsExactly(tuple(ScanType.INDEX, "equality:kind"));
    }

    @Test
    void aPageThatSortsAllRowsStaysAScanAndNamesTheIndexOfItsTotal() {
        sales.where(col(Sale::kind).eq(1)).orderBy("cents").limit(20).page();

        assertThat(uses(sales, "equality:kind")).isOne();
        assertThat(heard.get(0).scanType()).isEqualTo(ScanType.FULL);
        assertThat(((QueryReport) heard.get(0)).totalIndexes()).containsExactly("equality:kind");
    }

    @Test
    void anIndexThatGivesRowsAndTotalCountsOnce() {
        sales.where(col(Sale::shop).eq(7)).limit(2).page();
        sales.where(col(Sale::shop).eq(7)).filter(sale -> true).limit(2).page();

        assertThat(uses(sales, "equality:shop")).isEqualTo(2);
    }

    @Test
    void aLookUpCountsOnceForEachQueryAndNotForExplain() {
        var region = lookup(col(Sale::shop), shops, col(Shop::region));
        Query<Sale> inRegion = sales.where(region.eq(3));

        inRegion.explain();
        assertThat(shops.diagnostics().indexes()).allMatch(index -> index.useCount() == 0);

        sales.query().countBy(region);
        assertThat(uses(shops, "unique:id")).isOne();

        assertThat(inRegion.count()).isEqualTo(40);
        assertThat(uses(shops, "equality:region")).isOne();
    }

    @Test
    void aRelationCountsItsKeyAndItsSearchEvenIfTheRowsAreStreamed() {
        var kettles = related(col(Shop::id), sales, col(Sale::shop))
                .where(search("kettle", col(Sale::note)).matches());

        assertThat(shops.where(col(Shop::id).eq(3)).select(kettles.count().as("n")).stream())
                .hasSize(1);

        assertThat(uses(sales, "equality:shop")).isOne();
        assertThat(uses(sales, "search:note")).isOne();
    }

    @Test
    void aViewCountsTheIndexesThatKeepItCurrent() {
        ColTable<Row> view = sales.query()
                .groupBy(lookup(col(Sale::shop), shops, col(Shop::region)).as("region"))
                .aggregate(Aggregate.sum("cents"))
                .materialize("byRegion");
        long before = uses(sales, "equality:shop");

        shops.updateByKey(3, col(Shop::region).to(-1));

        assertThat(view.size()).isEqualTo(501);
        assertThat(uses(sales, "equality:shop")).isGreaterThan(before);
    }

    @Test
    void aWatchCountsTheIndexesOfItsQuery() {
        ManualExecutor executor = new ManualExecutor();
        sales.where(search("kettle", col(Sale::note)).matches()).watch(executor, changes -> {});
        executor.runAll();

        assertThat(uses(sales, "search:note")).isOne();
    }

    @Test
    void aRetentionCountsTheIndexThatFindsItsOldRows() {
        record Visit(@SortedIndex Instant seen) {}
        ManualClock clock = new ManualClock();
        ColTable<Visit> visits = ColTable.builder(Visit.class)
                .clock(clock)
                .expireAfter("seen", Duration.ofHours(1))
                .build();
        visits.replaceAll(List.of(new Visit(clock.instant())));
        clock.advance(Duration.ofHours(2));

        TableAccess.of(visits).expiry().run();

        assertThat(visits.size()).isZero();
        assertThat(uses(visits, "sorted:seen")).isPositive();
    }

    @Test
    void anUpsertCountsTheIndexThatFindsItsRow() {
        shops.upsertBy(col(Shop::code), new Shop(3, "s3", 0), (old, given) -> given);
        shops.upsert(new Shop(4, "s4", 0));

        assertThat(List.of(uses(shops, "unique:code"), uses(shops, "unique:id")))
                .containsOnly(1L);
    }
}
