package io.colql.bench;

import static io.colql.bench.CatalogueCalls.SUGGESTIONS;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A shop's catalogue in its natural model: a key of shop and SKU, names, an embedded price, and 0 to 5 tags of 2,000. */
final class CatalogueSuite implements Suite {
    static final int ITERATION_MILLIS = 200;

    static final Workload BYTES = new Workload("bytes", "Heap for a product, with its indexes");
    static final Workload KEY_BYTES = new Workload("bytes-key", "Heap for a key of two columns");
    static final Workload ID_BYTES = new Workload("bytes-id", "Heap for a unique index on random ids");
    static final Workload TYPE_AHEAD = new Workload("type-ahead", "Type-ahead of 10 rows, in any case");
    static final Workload FIRST_PAGE = new Workload("first-page", "First page by name");
    static final Workload BY_PRICE = new Workload("by-price", "First page of a category by price");
    static final Workload LOOKUP = new Workload("lookup", "Look-up by shop and SKU");
    static final Workload TAG = new Workload("tag", "One tag, first 20 rows and the count");
    static final Workload TAG_FACETS = new Workload("facets-tag", "Tag facets under a broad filter");
    static final Workload BRAND_FACETS = new Workload("facets-brand", "Brand facets under a broad filter");
    static final Workload CONTAINS = new Workload("contains", "Count of names that contain a word");
    static final Workload CONTAINS_ANY_CASE = new Workload("contains-any-case", "The same in any case");
    static final Workload FRESH = new Workload("fresh", "A single type-ahead on a fresh index");
    static final Workload RENAMED = new Workload("renamed", "Type-ahead just after a rename");
    static final Workload INLINE_REBUILDS = new Workload("renamed-inline", "Inline rebuilds after renames");
    static final Workload BUILD = new Workload("build", "Build the text index, two workers");

    @Override
    public String name() {
        return "catalogue";
    }

    @Override
    public String title(Options options) {
        return "A catalogue, with scanThreads(" + options.scanThreads() + ")";
    }

    @Override
    public List<Engine> engines() {
        return List.of(Engine.COLQL, Engine.DUCKDB, Engine.CQENGINE, Engine.LIST);
    }

    @Override
    public List<Integer> sizes(Options options) {
        return options.rowsOr(2_000_000);
    }

    /** A product is several times the size of an order. */
    @Override
    public long heapMegabytes(Engine engine, int rows) {
        return engine.heapMegabytes(rows * (engine == Engine.CQENGINE ? 2 : 3));
    }

    @Override
    public void measure(Recorder recorder) {
        switch (recorder.engine()) {
            case COLQL -> new ColqlCatalogue(recorder).measure();
            case DUCKDB -> DuckDbCatalogue.measure(recorder);
            case CQENGINE -> CqEngineCatalogue.measure(recorder);
            case LIST -> treeMap(recorder);
            default -> throw new IllegalArgumentException("Not an engine of this suite: " + recorder.engine());
        }
    }

    private static void treeMap(Recorder recorder) {
        if (!recorder.wants(TYPE_AHEAD, FRESH, RENAMED)) {
            return;
        }
        NavigableMap<String, Product> byName = new TreeMap<>();
        Product.all(recorder.rows()).forEach(product -> byName.put(product.lowerName(), product));
        Operation typeAhead = call -> {
            String prefix = CatalogueCalls.lowerPrefix(call);
            List<Product> found = new ArrayList<>(SUGGESTIONS);
            for (var entry : byName.tailMap(prefix).entrySet()) {
                if (found.size() == SUGGESTIONS || !entry.getKey().startsWith(prefix)) {
                    break;
                }
                found.add(entry.getValue());
            }
            return Product.digest(found);
        };
        recorder.time(TYPE_AHEAD, typeAhead, ITERATION_MILLIS);
        if (recorder.wants(FRESH, RENAMED)) {
            CatalogueCalls.timeEach(recorder, FRESH, (product, name) -> {}, typeAhead);
            CatalogueCalls.timeEach(
                    recorder,
                    RENAMED,
                    (product, name) -> {
                        byName.remove(product.lowerName());
                        byName.put(name.toLowerCase(Locale.ROOT), product.withName(name));
                    },
                    typeAhead);
        }
    }

    @Override
    public void judge(Targets targets, List<Integer> sizes) {
        for (int rows : sizes) {
            for (Workload read : List.of(TYPE_AHEAD, FIRST_PAGE, BY_PRICE)) {
                targets.faster(rows, read, 20, Engine.DUCKDB, read);
            }
            targets.costs(rows, TYPE_AHEAD, 3, Engine.LIST, TYPE_AHEAD);
            targets.faster(rows, LOOKUP, 1, Engine.CQENGINE, LOOKUP);
            targets.faster(rows, TAG, 1, Engine.CQENGINE, TAG);
            targets.faster(rows, TAG_FACETS, 2, Engine.DUCKDB, TAG_FACETS);
            targets.faster(rows, BUILD, 2, Engine.DUCKDB, BUILD);
            targets.costs(rows, RENAMED, 3, FRESH);
            targets.atMost(rows, INLINE_REBUILDS, 0);
            targets.costs(rows, KEY_BYTES, 1, ID_BYTES);
            targets.costs(rows, BYTES, 1.0 / 3, Engine.CQENGINE, BYTES);
        }
    }
}
