package com.example.compat;

import static io.colql.Columns.col;

import com.example.compat.CompatApplication.Customer;
import com.example.compat.CompatApplication.Order;
import io.colql.ColTable;
import io.colql.IndexEvent;
import io.colql.IndexListener;
import io.colql.Query;
import io.colql.Row;
import io.colql.spring.ColTables;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.util.ClassUtils;

@Component
class Checks {
    private static final int ROWS = 200_000;

    @Autowired
    ColTable<Row> products;

    @Autowired
    ColTable<Order> orders;

    @Autowired
    ColTable<Customer> customers;

    @Autowired
    ColTable<Row> countries;

    @Autowired
    ColTable<Row> visits;

    @Autowired
    Rebuilds rebuilds;

    @Autowired
    Worker worker;

    @Autowired
    Environment environment;

    @Autowired
    ColTables tables;

    @Autowired
    JdbcTemplate sql;

    @Autowired
    Optional<Feeds> feeds;

    @Autowired
    @Qualifier("dishes")
    Optional<ColTable<Row>> dishes;

    /** The checks that need the optional jars. */
    interface Feeds {
        void check() throws Exception;
    }

    @Component
    static class Rebuilds implements IndexListener {
        final CompletableFuture<String> thread = new CompletableFuture<>();
        final CompletableFuture<IndexEvent> applied = new CompletableFuture<>();
        final ColTable<Order> watched;

        Rebuilds(@Lazy ColTable<Order> watched) {
            this.watched = watched;
        }

        @Override
        public void onIndexEvent(IndexEvent event) {
            if (event.type() == IndexEvent.Type.STARTED) {
                thread.complete(Thread.currentThread().getName());
            } else if (event.type() == IndexEvent.Type.APPLIED) {
                applied.complete(event);
            }
        }
    }

    void run() throws Exception {
        int java = Runtime.version().feature();
        boolean aot = AotDetector.useGeneratedArtifacts();
        String platform = "Boot " + SpringBootVersion.getVersion() + ", Java " + java + ", AOT " + aot;
        expect(platform, environment.getRequiredProperty("compat.expect"));

        expect(customers.findBy(col(Customer::id), 1), "Ada");
        expect(countries.findBy("code", "FR"), "Full Name=France");
        expect(products.query().list(), "NAME=tea");
        expect(rebuilds.watched.name(), "orders");
        expect(worker.thread().get(), java >= 21 ? "VirtualThread[" : "Thread[task-");
        // The run with AOT is the second, and finds what the first wrote at shutdown.
        expect(visits.query().list(), aot ? "AOT false" : "[]");
        visits.insert(Row.of(Map.of("run", platform)));

        orders.insertMany(LongStream.range(0, ROWS)
                .mapToObj(id -> new Order(id, id * 7919 % ROWS))
                .toList());
        Query<Order> cheapest = orders.where(col(Order::amount).lt(1));
        expect(cheapest.list(), "[Order[id=0, amount=0.0]]");
        expect(rebuilds.applied.get(1, TimeUnit.MINUTES).mode(), "BACKGROUND");
        expect(rebuilds.thread.get(), "colql-rebuild-");
        expect(cheapest.explain().scanType(), "INDEX");

        // Before the health checks, since a table that starts in the background is not ready until it has caught up.
        String hasJars =
                String.valueOf(environment.getRequiredProperty("compat.feeds").equals("true"));
        expect(ClassUtils.isPresent("org.apache.kafka.clients.admin.Admin", null), hasJars);
        expect(ClassUtils.isPresent("org.postgresql.Driver", null), hasJars);
        expect(feeds.isPresent(), hasJars);
        if (feeds.isPresent()) {
            feeds.get().check();
            SearchChecks.withJars(dishes.orElseThrow());
        } else {
            SearchChecks.withoutJars(countries);
        }

        expect(get("colql"), "200 ", "\"rowCount\":" + ROWS, "\"lastRebuildMode\":\"BACKGROUND\"");
        expect(get("colql/orders"), "200 ", "\"type\":\"APPLIED\"", "\"fallbackCount\":1");
        expect(get("colqlui"), "200 ", "data-endpoint=\"./colql\"");
        expect(get("colqlui/"), "200 ", "data-endpoint=\"./../colql\"");
        expect(get("colql/none"), "404 ");
        expect(post("colql/customers", "refresh"), "202 ");
        expect(post("colql/orders", "rebuild"), "403 ", "colql.endpoint.actions");
        expect(get("health/colql"), "200 ", "\"status\":\"UP\"", "\"sorted:amount\":\"FRESH\"");
        expect(get("health/readiness"), "200 ", "\"colql\":{");
        expect(get("metrics/colql.table.rows?tag=table:orders"), "200 ", "\"value\":" + ROWS);
        expect(get("metrics/colql.index.rebuilds?tag=mode:background"), "200 ", "\"value\":1.0");
        expect(get("metrics/executor.completed?tag=name:colqlTaskExecutor"), "200 ");

        sql.update("insert into notes (id, text) values (1, 'polled')");
        tables.catchUp("notes").get(1, TimeUnit.MINUTES);
        expect(tables.find("notes").orElseThrow().query().list(), "polled");
        expect(get("colql/notes"), "200 ", "\"feed\":{", "\"state\":\"LIVE\"");
        expect(get("metrics/colql.feed.changes?tag=table:notes&tag=outcome:applied"), "200 ", "\"value\":1.0");
        checkBooks();

        System.out.println("Passed on " + platform + ", optional jars " + hasJars);
    }

    private void checkBooks() throws Exception {
        expect(send(web("books?tag=sea&sort=price,desc&size=1")), "200 ", "Moby", "\"totalElements\":2", "\"sea\":2");
        expect(send(web("books?sort=title,ignorecase&size=1")), "200 ", "emma", "\"totalElements\":3");
        expect(send(web("books?sort=nope")), "400 ", "\"column\":\"nope\"", "\"title\":\"Bad Request\"");
        expect(patch("{\"price\": 0.10, \"published\": \"1851-10-18T00:00:00Z\"}"), "200 ");
        expect(patch("{\"prise\": 1}"), "400 ", "did you mean price");
        expect(patch("{\"id\": 9}"), "400 ", "cannot be set here");
        // The database refuses this at the commit, so the table must not have it.
        expect(patch("{\"title\": \"Moby-Dick; or, The Whale\"}"), "500 ");
        expect(send(web("books?tag=whale")), "\"Moby-Dick\"", "\"price\":0.10", "1851-10-18T00:00:00Z");
        expect(sql.queryForObject("select price from book_entity where id = 1", String.class), "0.10");
        expect(tables.refresh("books").get(1, TimeUnit.MINUTES), "3");
        expect(
                send(web("books/reports")),
                "200 ",
                "\"count\":2",
                "\"(null)\":2",
                "\"decimal(2)\"",
                "\"mode\":\"AUTO\"");
    }

    private String patch(String json) throws Exception {
        return send(web("books/1")
                .header("Content-Type", "application/json")
                .method("PATCH", HttpRequest.BodyPublishers.ofString(json)));
    }

    private String get(String path) throws Exception {
        return send(request(path));
    }

    private String post(String path, String action) throws Exception {
        return send(request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{\"action\":\"" + action + "\"}")));
    }

    private HttpRequest.Builder request(String path) {
        return web("actuator/" + path);
    }

    private HttpRequest.Builder web(String path) {
        String port = environment.getRequiredProperty("local.server.port");
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/" + path));
    }

    private static String send(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response =
                HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }

    static void expect(Object actual, String... parts) {
        for (String part : parts) {
            if (!String.valueOf(actual).contains(part)) {
                throw new IllegalStateException("expected " + part + " in " + actual);
            }
        }
    }
}
