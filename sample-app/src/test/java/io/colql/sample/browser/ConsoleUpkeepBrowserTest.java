package io.colql.sample.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.feed.Feed;
import io.colql.feed.FeedSink;
import io.colql.sample.Api;
import io.colql.spring.ColTables;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Bean;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** What the console shows of feeds, loads and retention, as they work, fail and recover. */
@EnabledIfSystemProperty(named = "colql.browser", matches = "true")
@SpringBootTest(
        webEnvironment = WebEnvironment.RANDOM_PORT,
        properties = {
            "sample.orders=10",
            "colql.tables.stock.columns.id=int32",
            "colql.tables.stock.columns.units=int32",
            "colql.tables.stock.key=id",
            "colql.tables.stock.source.bean=warehouse",
            "colql.tables.visits.columns.seen=timestamp",
            "colql.tables.visits.expire-column=seen",
            "colql.tables.visits.expire-after=12h",
            "colql.tables.visits.max-rows=8"
        })
@DirtiesContext
class ConsoleUpkeepBrowserTest {
    private static final String SOUND_FILE = "id,price\n1,10\n2,20\n";

    @RegisterExtension
    static final Browser browser = new Browser(false);

    @TempDir
    static Path folder;

    @Autowired
    private ColTables tables;

    @Autowired
    private Warehouse warehouse;

    @LocalServerPort
    private int port;

    /** A feed that a test can break, or give a value that the table refuses. */
    static final class Warehouse implements Feed {
        final Map<Integer, Object> units = new ConcurrentHashMap<>(Map.of(1, 5));
        volatile boolean broken;

        @Override
        public void run(FeedSink sink) throws IOException, InterruptedException {
            Map<Integer, Object> sent = Map.of();
            while (sink.isOpen()) {
                if (broken) {
                    throw new IOException("password=SECRET");
                }
                long mark = sink.mark();
                Map<Integer, Object> now = Map.copyOf(units);
                boolean reloads = sink.position() == null;
                if (reloads) {
                    sink.beginReload();
                }
                if (reloads || !now.equals(sent)) {
                    now.forEach((id, count) -> {
                        sink.at("shelf " + id);
                        sink.upsert(Map.of("id", id, "units", count));
                    });
                }
                if (reloads) {
                    sink.finishReload("end");
                } else {
                    sink.commit("end");
                }
                sent = now;
                sink.lag(Duration.ofMillis(250));
                sink.caughtUp(mark);
                sink.pause(Duration.ofMillis(50));
            }
        }
    }

    @TestConfiguration
    static class Feeds {
        @Bean
        Warehouse warehouse() {
            return new Warehouse();
        }
    }

    @DynamicPropertySource
    static void files(DynamicPropertyRegistry properties) throws IOException {
        Path file = Files.writeString(folder.resolve("prices.csv"), SOUND_FILE);
        properties.add("colql.tables.prices.source.location", file::toUri);
        properties.add("colql.tables[eu/prices].source.location", file::toUri);
    }

    private void show(String table) {
        browser.open(new Api(port).url("/actuator/colqlui#table=" + URLEncoder.encode(table, UTF_8)));
        browser.awaitText("main h2", table);
    }

    private static String listed(String table) {
        return "nav [data-key='" + table + "']";
    }

    @Test
    void followsAFeedThatBreaksAndRecovers() {
        show("stock");
        browser.awaitText("#feed", "Live", "bean");
        browser.awaitText(".tiles", "Age of rows 250 ms", "Feed Live");
        assertThat(browser.text(listed("stock"))).contains("Live · lag 250 ms");

        warehouse.broken = true;
        browser.awaitText("#feed", "Recovering");
        assertThat(browser.text(listed("stock"))).contains("Feed broken", "Recovering · rows", " old");
        assertThat(browser.text("#notices")).contains("Feed broken", "The rows may be old", "java.io.IOException");
        assertThat(browser.text("body")).doesNotContain("SECRET");
        browser.screenshot("console-feed-broken");
        browser.assertFitsAPhone("console-feed-phone");

        warehouse.broken = false;
        browser.awaitText("#feed", "Live", "Earlier error", "java.io.IOException");
        assertThat(browser.texts("#notices p, " + listed("stock") + " .pill")).isEmpty();
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void showsWhereAFeedStoppedUntilItIsRefreshed() {
        show("orders");

        warehouse.units.put(2, "SECRET");
        browser.awaitText(listed("stock"), "Feed stopped");
        browser.find(listed("stock") + " a").click();
        browser.awaitText("#notices", "Feed stopped", "refresh", "'units'", "shelf 2");
        assertThat(browser.text("body")).doesNotContain("SECRET");

        warehouse.units.put(2, 7);
        tables.refresh("stock").join();
        browser.awaitText(".tiles", "Rows 2 ", "Feed Live");
    }

    @ParameterizedTest
    @ValueSource(strings = {"prices", "eu/prices"})
    void marksATableWhoseRefreshFailsAndGivesTheLineAndReason(String table) throws IOException {
        show("orders");

        Files.writeString(folder.resolve("prices.csv"), "id,price\n1,10\n2,20,SECRET\n3,30\n");
        assertThatThrownBy(tables.refresh(table)::join).hasMessageContaining("line 3");
        browser.awaitText(listed(table), "Load failed");

        browser.find(listed(table) + " a").click();
        browser.awaitText("#notices", "keeps its earlier rows", "INVALID_SOURCE", "line 3: expected 2 cells", "got 3");
        assertThat(browser.text("body")).doesNotContain("SECRET", "prices.csv");
        browser.screenshot("console-load-failed");

        Files.writeString(folder.resolve("prices.csv"), SOUND_FILE);
        tables.refresh(table).join();
        browser.awaitText("#source", "2 done, 1 failed");
        assertThat(browser.texts("#notices p, " + listed(table) + " .pill")).isEmpty();
    }

    @Test
    void showsARetentionAndWhatItRemoved(@Autowired @Qualifier("visits") ColTable<Row> visits) {
        show("visits");

        visits.insertMany(Stream.of(1, 2, 13, 14, 15)
                .map(hours -> Row.of(Map.of("seen", Instant.now().minus(Duration.ofHours(hours)))))
                .toList());

        browser.awaitText("#retention", "Rows expire 12 h after seen", "Row limit 8, 25% used", "Removed 3 rows");
    }
}
