package io.colql.bench;

import static io.colql.Columns.col;
import static io.colql.bench.CatalogueCalls.PAGE;
import static io.colql.bench.CatalogueCalls.SUGGESTIONS;

import io.colql.ColTable;
import io.colql.ColumnRef;
import io.colql.IndexDiagnostics;
import io.colql.IndexEvent;
import io.colql.IndexKind;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.NumberColumn;
import io.colql.RebuildMode;
import io.colql.ResultPage;
import io.colql.Sort;
import io.colql.TextColumn;
import io.colql.bench.Product.Money;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The catalogue in one table with the default indexing policy. */
final class ColqlCatalogue {
    private static final TextColumn<Product> NAME = col(Product::name);
    private static final NumberColumn<Product, BigDecimal, BigDecimal> AMOUNT = col(Product::price, Money::amount);
    private static final Sort<Product> BY_NAME = NAME.asc().ignoreCase();

    record Id(long id) {}

    record Named(String name) {}

    private final Recorder recorder;
    private final int rows;
    private final AtomicLong inlineRebuilds = new AtomicLong();
    private final ColTable<Product> products;

    ColqlCatalogue(Recorder recorder) {
        this.recorder = recorder;
        this.rows = recorder.rows();
        this.products = ColTable.builder(Product.class)
                .key("shop", "sku")
                .sortedIndex("lower(name)", "category+price.amount")
                .equalityIndex("tags")
                .scanThreads(recorder.options().scanThreads())
                .onIndexEvent(this::count)
                .build();
    }

    private void count(IndexEvent event) {
        if (Rebuilds.isEnd(event) && event.mode() != RebuildMode.BACKGROUND) {
            inlineRebuilds.incrementAndGet();
        }
    }

    void measure() {
        load();
        indexedReads();
        scans();
        if (recorder.wants(CatalogueSuite.FRESH, CatalogueSuite.RENAMED, CatalogueSuite.INLINE_REBUILDS)) {
            renames();
        }
        if (recorder.wants(CatalogueSuite.BUILD)) {
            products.clear();
            try (Rebuilds rebuilds = new Rebuilds()) {
                recorder.repeatInTurns(CatalogueSuite.BUILD, shot -> build(rebuilds));
            }
        }
    }

    private void load() {
        long empty = Recorder.liveHeap();
        products.insertMany(Product.all(rows));
        products.rebuildIndexes();
        recorder.record(CatalogueSuite.BYTES, Unit.BYTES, (double) (Recorder.liveHeap() - empty) / rows);
        if (recorder.wants(CatalogueSuite.KEY_BYTES, CatalogueSuite.ID_BYTES)) {
            ColTable<Id> ids = ColTable.builder(Id.class).uniqueIndex("id").build();
            ids.insertMany(Generated.list(rows, row -> new Id(Generated.bits(0, row))));
            recorder.record(CatalogueSuite.KEY_BYTES, Unit.BYTES, uniqueIndexBytes(products));
            recorder.record(CatalogueSuite.ID_BYTES, Unit.BYTES, uniqueIndexBytes(ids));
        }
    }

    private double uniqueIndexBytes(ColTable<?> table) {
        return table.diagnostics().indexes().stream()
                        .filter(index -> index.kind() == IndexKind.UNIQUE)
                        .mapToDouble(IndexDiagnostics::bytes)
                        .sum()
                / rows;
    }

    private double typeAhead(long call) {
        return Product.digest(products.where(NAME.startsWithIgnoreCase(CatalogueCalls.prefix(call)))
                .orderBy(BY_NAME)
                .limit(SUGGESTIONS)
                .list());
    }

    private void indexedReads() {
        var category = col(Product::category);
        var tags = col(Product::tags);
        time(CatalogueSuite.TYPE_AHEAD, this::typeAhead);
        time(
                CatalogueSuite.FIRST_PAGE,
                call -> Product.digest(
                        products.query().orderBy(BY_NAME).limit(PAGE).list()));
        time(
                CatalogueSuite.BY_PRICE,
                call -> CatalogueCalls.prices(products.where(category.eq(CatalogueCalls.category(call)))
                        .orderBy(AMOUNT)
                        .limit(PAGE)
                        .list()));
        time(CatalogueSuite.LOOKUP, call -> {
            int row = CatalogueCalls.row(call, rows);
            return products.findByKey(Product.shopOf(row, rows), Product.skuOf(row, rows))
                    .orElseThrow()
                    .digest();
        });
        time(CatalogueSuite.TAG, call -> {
            String tag = CatalogueCalls.tag(call);
            ResultPage<Product> page = products.where(tags.has(tag)).limit(PAGE).page();
            return CatalogueCalls.tagged(tag, page.rows(), page.total());
        });
    }

    private void scans() {
        facets(CatalogueSuite.TAG_FACETS, col(Product::tags).elements());
        facets(CatalogueSuite.BRAND_FACETS, col(Product::brand));
        time(CatalogueSuite.CONTAINS, call -> (double)
                products.where(NAME.contains(CatalogueCalls.word(call))).count());
        time(
                CatalogueSuite.CONTAINS_ANY_CASE,
                call -> (double) products.where(NAME.containsIgnoreCase(CatalogueCalls.word(call)))
                        .count());
    }

    private void facets(Workload workload, ColumnRef<Product, String> facet) {
        time(
                workload,
                call -> CatalogueCalls.facets(products.where(AMOUNT.lt(CatalogueCalls.broadPrice(call)))
                        .countBy(facet)
                        .entrySet()));
    }

    private void time(Workload workload, Operation operation) {
        recorder.time(workload, operation, CatalogueSuite.ITERATION_MILLIS);
    }

    private void renames() {
        CatalogueCalls.timeEach(recorder, CatalogueSuite.FRESH, (product, name) -> {}, this::typeAhead);
        inlineRebuilds.set(0);
        CatalogueCalls.timeEach(
                recorder,
                CatalogueSuite.RENAMED,
                (product, name) -> products.updateByKey(List.of(product.shop(), product.sku()), NAME.to(name)),
                this::typeAhead);
        recorder.record(CatalogueSuite.INLINE_REBUILDS, Unit.COUNT, (double) inlineRebuilds.get());
    }

    /** A bulk load leaves the index without a build, so the rebuild that follows sorts every name. */
    private void build(Rebuilds rebuilds) {
        ColTable<Named> names = rebuilds.builder(Named.class, IndexingPolicy.Mode.BACKGROUND)
                .sortedIndex("lower(name)")
                .build();
        names.insertMany(Generated.list(rows, row -> new Named(Product.nameOf(row))));
        Recorder.require(names.diagnostics().indexes().get(0).pendingRows() == rows, "every row to be unsorted");
        recorder.clockRun(CatalogueSuite.BUILD, () -> rebuilds.runOnWorkers(names));
        Recorder.require(names.diagnostics().indexes().get(0).state() == IndexState.FRESH, "a fresh index");
        Named middle = names.query()
                .orderBy(col(Named::name).asc().ignoreCase())
                .offset(rows / 2)
                .first()
                .orElseThrow();
        recorder.answer(CatalogueSuite.BUILD, middle.name().hashCode() & 0xFFFFFFF);
    }
}
