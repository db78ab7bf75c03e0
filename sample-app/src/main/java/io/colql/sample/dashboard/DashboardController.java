package io.colql.sample.dashboard;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static java.time.temporal.ChronoUnit.DAYS;

import io.colql.ColTable;
import io.colql.ReadQuery;
import io.colql.Tables;
import io.colql.sample.catalogue.Product;
import io.colql.sample.dashboard.SalesViews.DailySales;
import io.colql.sample.dashboard.SalesViews.ProductSales;
import io.colql.sample.search.Watches;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** Reads the dashboard's figures from the views. It reads no order, so their number makes no difference. */
@RestController
class DashboardController {
    private static final int DAYS_SHOWN = 90;
    private static final int PRODUCTS_SHOWN = 10;

    private final ColTable<DailySales> dailySales;
    private final ColTable<ProductSales> productSales;
    private final ColTable<Product> products;
    private final Watches watches;

    DashboardController(
            ColTable<DailySales> dailySales,
            ColTable<ProductSales> productSales,
            ColTable<Product> products,
            Watches watches) {
        this.dailySales = dailySales;
        this.productSales = productSales;
        this.products = products;
        this.watches = watches;
    }

    @GetMapping("/dashboard")
    Dashboard read() {
        // One snapshot makes all the figures agree.
        Tables.Snapshot now = Tables.snapshot(dailySales, productSales, products);
        ReadQuery<DailySales> allDays = now.of(dailySales).query();

        Instant first = Instant.now().truncatedTo(DAYS).minus(DAYS_SHOWN - 1, DAYS);
        List<DailySales> days = Stream.iterate(first, day -> day.plus(1, DAYS))
                .limit(DAYS_SHOWN)
                .map(day -> now.of(dailySales).findByKey(day).orElse(new DailySales(day, 0, 0)))
                .toList();

        var name = lookup(col(ProductSales::productId), products, col(Product::name));
        List<TopProduct> top = now.of(productSales)
                .where(col(ProductSales::productId).isNotNull())
                .orderBy(
                        col(ProductSales::revenue).desc(),
                        col(ProductSales::productId).asc())
                .limit(PRODUCTS_SHOWN)
                .select(TopProduct.class, name.as("name"))
                .list();

        return new Dashboard(allDays.sum(col(DailySales::count)), allDays.sum(col(DailySales::revenue)), days, top);
    }

    @GetMapping("/dashboard/watch")
    ResponseEntity<SseEmitter> watch() {
        return watches.open(this::read, dailySales.query(), productSales.query(), products.query());
    }

    /** The totals and the top products are of all time, and the days end with today in UTC. */
    record Dashboard(long count, double revenue, List<DailySales> days, List<TopProduct> topProducts) {}

    /** The name is null if the catalogue has no such product. */
    record TopProduct(UUID productId, @Nullable String name, long count, double revenue) {}
}
