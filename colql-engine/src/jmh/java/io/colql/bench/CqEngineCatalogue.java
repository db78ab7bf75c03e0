package io.colql.bench;

import static com.googlecode.cqengine.query.QueryFactory.and;
import static com.googlecode.cqengine.query.QueryFactory.attribute;
import static com.googlecode.cqengine.query.QueryFactory.equal;
import static io.colql.bench.CatalogueCalls.PAGE;

import com.googlecode.cqengine.ConcurrentIndexedCollection;
import com.googlecode.cqengine.IndexedCollection;
import com.googlecode.cqengine.attribute.Attribute;
import com.googlecode.cqengine.attribute.MultiValueAttribute;
import com.googlecode.cqengine.index.compound.CompoundIndex;
import com.googlecode.cqengine.index.hash.HashIndex;
import com.googlecode.cqengine.index.navigable.NavigableIndex;
import com.googlecode.cqengine.query.option.QueryOptions;
import com.googlecode.cqengine.resultset.ResultSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The catalogue in CQEngine's fastest collection. */
final class CqEngineCatalogue {
    private static final Attribute<Product, String> SHOP =
            attribute(Product.class, String.class, "shop", Product::shop);
    private static final Attribute<Product, String> SKU = attribute(Product.class, String.class, "sku", Product::sku);
    private static final Attribute<Product, String> NAME =
            attribute(Product.class, String.class, "name", Product::lowerName);
    private static final Attribute<Product, String> CATEGORY =
            attribute(Product.class, String.class, "category", Product::category);
    private static final Attribute<Product, String> TAGS =
            new MultiValueAttribute<>(Product.class, String.class, "tags") {
                @Override
                public Iterable<String> getValues(Product product, QueryOptions options) {
                    return product.tags();
                }
            };

    private CqEngineCatalogue() {}

    @SuppressWarnings("unchecked") // CompoundIndex takes generic varargs.
    static void measure(Recorder recorder) {
        if (!recorder.wants(CatalogueSuite.BYTES, CatalogueSuite.LOOKUP, CatalogueSuite.TAG)) {
            return;
        }
        int rows = recorder.rows();
        long empty = Recorder.liveHeap();
        IndexedCollection<Product> products = new ConcurrentIndexedCollection<>();
        products.addAll(new ArrayList<>(Product.all(rows)));
        products.addIndex(CompoundIndex.onAttributes(SHOP, SKU));
        products.addIndex(HashIndex.onAttribute(TAGS));
        if (recorder.wants(CatalogueSuite.BYTES)) {
            // The least that serves the same reads: a category's products would still have to be sorted by price.
            products.addIndex(NavigableIndex.onAttribute(NAME));
            products.addIndex(HashIndex.onAttribute(CATEGORY));
            recorder.record(CatalogueSuite.BYTES, Unit.BYTES, (double) (Recorder.liveHeap() - empty) / rows);
        }
        recorder.time(
                CatalogueSuite.LOOKUP,
                call -> find(products, CatalogueCalls.row(call, rows), rows),
                CatalogueSuite.ITERATION_MILLIS);
        recorder.time(
                CatalogueSuite.TAG,
                call -> tagged(products, CatalogueCalls.tag(call)),
                CatalogueSuite.ITERATION_MILLIS);
    }

    private static double find(IndexedCollection<Product> products, int row, int rows) {
        try (ResultSet<Product> found =
                products.retrieve(and(equal(SHOP, Product.shopOf(row, rows)), equal(SKU, Product.skuOf(row, rows))))) {
            return found.uniqueResult().digest();
        }
    }

    private static double tagged(IndexedCollection<Product> products, String tag) {
        try (ResultSet<Product> found = products.retrieve(equal(TAGS, tag))) {
            List<Product> page = new ArrayList<>(PAGE);
            for (Iterator<Product> walk = found.iterator(); page.size() < PAGE && walk.hasNext(); ) {
                page.add(walk.next());
            }
            return CatalogueCalls.tagged(tag, page, found.size());
        }
    }
}
