package io.colql.guide;

import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.related;
import static io.colql.Columns.search;

import io.colql.ColTable;
import io.colql.ColqlTable;
import io.colql.ColqlType;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import io.colql.ReadQuery;
import io.colql.ResultPage;
import io.colql.SearchIndex;
import io.colql.Subscription;
import io.colql.Tables;
import io.colql.spring.Follows;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** The application of docs/guide.md. */
@SpringBootApplication(proxyBeanMethods = false)
public class Shop {}

@ColqlTable("categories")
@Follows("category")
record Category(@PrimaryKey int id, String name) {}

@ColqlTable("products")
@Follows("product")
record Product(
        @PrimaryKey int id,
        @EqualityIndex int categoryId,
        @SearchIndex String name,
        @ColqlType("decimal(2)") BigDecimal price) {}

@ColqlTable("stores")
@Follows("store")
record Store(@PrimaryKey int id, String city) {}

@ColqlTable("stock")
@Follows("stock")
record Stock(
        @PrimaryKey @EqualityIndex int productId,
        @PrimaryKey int storeId,
        int units) {}

@ColqlTable("sales")
@Follows("sale")
record Sale(
        @PrimaryKey long id,
        int storeId,
        @ColqlType("decimal(2)") BigDecimal amount) {}

@RestController
class SearchController {
    record Hit(int id, String name, BigDecimal price, long units) {}

    record Found(ResultPage<Hit> page, Map<String, Long> categories) {}

    @Autowired
    ColTable<Product> products;

    @Autowired
    ColTable<Category> categories;

    @Autowired
    ColTable<Stock> stock;

    @GetMapping("/products")
    Found find(
            @RequestParam(defaultValue = "") String q,
            @RequestParam(defaultValue = "") String category,
            @RequestParam(defaultValue = "0") int page) {
        var words = search(q, col(Product::name)).withTypos();
        var categoryName = lookup(col(Product::categoryId), categories, col(Category::name));
        var units = related(col(Product::id), stock, col(Stock::productId)).sum(col(Stock::units));

        Tables.Snapshot now = Tables.snapshot(products, categories, stock);
        ReadQuery<Product> matches = now.of(products).where(words.matches());
        ReadQuery<Product> shown = category.isEmpty() ? matches : matches.where(categoryName.eq(category));
        ResultPage<Hit> hits = shown.orderBy(words.rank().asc())
                .orderBy(col(Product::id).asc())
                .select(Hit.class, units.as("units"))
                .offset(20L * Math.max(page, 0))
                .limit(20)
                .page();
        return new Found(hits, matches.countBy(categoryName));
    }
}

@RestController
class DetailController {
    record Shelf(String city, int units) {}

    record Detail(int id, String name, BigDecimal price, List<Shelf> inStock) {}

    @Autowired
    ColTable<Product> products;

    @Autowired
    ColTable<Stock> stock;

    @Autowired
    ColTable<Store> stores;

    @GetMapping("/products/{id}")
    ResponseEntity<Detail> detail(@PathVariable int id) {
        var city = lookup(col(Stock::storeId), stores, col(Store::city));
        var shelves = related(col(Product::id), stock, col(Stock::productId))
                .where(col(Stock::units).gt(0))
                .orderBy(col(Stock::units).desc())
                .rows(Shelf.class, city.as("city"));

        return ResponseEntity.of(products.where(col(Product::id).eq(id))
                .select(Detail.class, shelves.as("inStock"))
                .first());
    }
}

record Revenue(String city, long count, BigDecimal total) {}

@Configuration
class Views {
    @Bean
    ColTable<Revenue> revenue(ColTable<Sale> sales, ColTable<Store> stores) {
        return sales.query()
                .groupBy(lookup(col(Sale::storeId), stores, col(Store::city)).as("city"))
                .aggregate(sum(col(Sale::amount)).as("total"))
                .materialize(Revenue.class);
    }
}

@RestController
class DashboardController {
    private final ExecutorService streams =
            new ThreadPoolExecutor(0, 200, 1, TimeUnit.MINUTES, new SynchronousQueue<>());

    @Autowired
    ColTable<Revenue> revenue;

    @GetMapping("/revenue")
    SseEmitter open(HttpMethod method) {
        SseEmitter browser = new SseEmitter(0L); // No timeout.
        try {
            if (method.equals(HttpMethod.HEAD)) {
                browser.complete();
            } else {
                streams.execute(() -> stream(browser));
            }
        } catch (RejectedExecutionException full) {
            throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE);
        }
        return browser;
    }

    private void stream(SseEmitter browser) {
        var topTen = revenue.query().orderBy(col(Revenue::total).desc()).limit(10);
        Semaphore changed = new Semaphore(0);
        Subscription watch = topTen.watch(changes -> changed.release());
        try (watch) {
            while (true) {
                if (changed.tryAcquire(2, TimeUnit.SECONDS)) {
                    changed.drainPermits();
                    browser.send(topTen.list(), MediaType.APPLICATION_JSON);
                } else {
                    browser.send(SseEmitter.event().comment("heartbeat"));
                }
            }
        } catch (IOException gone) {
            // The browser has left, and the server ends the request.
        } catch (InterruptedException shutdown) {
            browser.complete();
        } catch (RuntimeException failure) {
            browser.completeWithError(failure);
        }
    }

    @EventListener(ContextClosedEvent.class)
    void endStreams() {
        streams.shutdownNow();
    }
}
