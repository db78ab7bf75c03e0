package io.colql.sample.browser;

import static io.colql.Columns.col;
import static io.colql.Columns.search;
import static io.colql.sample.browser.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.sample.browser.ConsoleShop.Sale;
import io.colql.spring.ColTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What the console shows of views, search, polling and restores, and of the faults that raise no error. */
@EnabledIfSystemProperty(named = "colql.browser", matches = "true")
class ConsoleShopBrowserTest {
    @RegisterExtension
    static final Browser browser = new Browser(false);

    private ConsoleShop shop;

    @BeforeEach
    void makeTheDatabase(@TempDir Path folder) {
        shop = new ConsoleShop(folder);
    }

    @AfterEach
    void stop() {
        shop.close();
    }

    private void show(String table) {
        browser.open(shop.console(table));
        browser.awaitText("main h2", table);
    }

    private static String listed(String table) {
        return "nav [data-key='" + table + "']";
    }

    private static String usesOf(String index) {
        return "#indexes tr:has([title='" + index + "']) [data-title=Uses]";
    }

    private static void assertMarked(String table, String label) {
        browser.awaitText(listed(table) + " .marks", label);
        assertThat(browser.texts(listed(table) + " .dot")).isEmpty();
        browser.awaitText("#attention [data-key='" + label + "']", table);
    }

    private static void awaitNoMarks() {
        eventually(() -> assertThat(browser.texts("nav .pill, #attention li")).isEmpty());
    }

    private static boolean isInView(String selector) {
        return (Boolean) browser.run("""
                const box = document.querySelector(arguments[0]).getBoundingClientRect();
                return box.height > 0 && box.top >= 0 && box.bottom <= Math.min(innerHeight, 700);""", selector);
    }

    @Test
    void showsAViewsSourcesAndCostAndItsFailure() {
        shop.start();
        shop.sales().insert(new Sale(-1, 1, 1, 5, "pan"));

        show("revenue");
        browser.awaitText(
                "#view", "Sources sales, shops", "Commits followed 1 ", "Mean time per commit", "sales.equality:shop");
        assertThat(browser.text(listed("revenue"))).contains("3 rows", "View of sales, shops");
        browser.awaitText("main", "Age of rows", "Queries are not timed on a view");
        browser.screenshot("console-view");
        browser.assertFitsAPhone("console-view-phone");

        browser.find("#view a").click();
        browser.awaitText("#views", "leaders", "revenue");
        assertThat(browser.text("#indexes")).contains("equality:shop Equal values, added for revenue");

        shop.sales().insert(new Sale(-2, 1, 1, Long.MAX_VALUE, "pan"));
        assertMarked("revenue", "View failed");
        show("revenue");
        browser.awaitText("#notices", "View failed", "OVERFLOW");
        assertThat(browser.text("body")).doesNotContain("Oslo");

        shop.sales().deleteByKey(-2);
        awaitNoMarks();
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void countsAnIndexThatGivesATotalOrServesASearchOrAView() {
        shop.start();
        ColTable<Sale> sales = shop.sales();
        show("sales");

        sales.where(col(Sale::till).eq(1)).limit(20).page();
        browser.awaitText("#reads .bars", "Index 1 100%");
        sales.where(col(Sale::till).eq(1)).orderBy("cents").limit(20).page();
        browser.awaitText("#slow-queries tbody tr:first-child", "Sorted by cents", "Took the total from equality:till");
        eventually(() -> assertThat(browser.text(usesOf("equality:till"))).isEqualTo("2"));

        assertThat(sales.where(search("kettle", col(Sale::note)).matches()).count())
                .isEqualTo(400);
        browser.awaitText(usesOf("search:note"), "1");
        assertThat(browser.text("main")).contains("search:note Word search").doesNotContain("kettle");
        browser.screenshot("console-search");
        browser.assertFitsAPhone("console-search-phone");

        show("shops");
        assertThat(browser.text(usesOf("unique:id"))).isNotEqualTo("0");
    }

    @Test
    void keepsTheNameOfAnIndexWholeOnASmallLaptop() {
        shop.start();
        show("sales");
        browser.awaitText("#indexes", "equality:till");

        browser.run("document.body.style.width = '1200px'");

        assertThat(browser.run(
                        "return document.querySelector(\"#indexes [title='equality:till']\").getClientRects().length"))
                .isEqualTo(1L);
    }

    @Test
    void listsEachKindOfWriteThatWaitedForAnother() throws InterruptedException {
        shop.start();
        ColTable<Sale> sales = shop.sales();
        List<Thread> writers = Stream.<Runnable>of(
                        () -> sales.deleteByKey(1),
                        () -> sales.where(col(Sale::id).eq(2)).delete(),
                        () -> sales.upsert(new Sale(3, 1, 1, 1, "pan")))
                .map(Thread::new)
                .toList();

        sales.write(tx -> {
            writers.forEach(Thread::start);
            eventually(() -> assertThat(writers).allMatch(writer -> writer.getState() == Thread.State.WAITING));
            show("sales");
        });
        for (Thread writer : writers) {
            writer.join();
        }

        eventually(() -> assertThat(browser.texts("#slow-queries [data-title=Why]"))
                .hasSize(3)
                .allMatch(why -> why.matches("Waited [\\d.]+ m?s for another write.*")));
        assertThat(browser.text("#slow-queries [data-title=Query]")).contains("deleteByKey", "upsert");
        browser.find("#slow-queries").click();
        browser.screenshot("console-waits");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void showsWhatACheckHasMended() {
        shop.start();
        show("shops");
        browser.awaitText("#check", "Last check", "Mended in all 0 rows");

        // No poll sees these, since they leave the stamps old. One statement makes them one commit.
        shop.database.execute("""
                merge into shops using (values (1, null), (2, 'Cusco'), (8, 'Bern'), (9, 'Riga')) given(id, city)
                on shops.id = given.id
                when matched and given.city is null then delete
                when matched then update set city = given.city
                when not matched then insert (id, city) values (given.id, given.city)""");

        browser.awaitText("#check", "Mended in all 4 rows", "2 added, 1 updated, 1 deleted");
        assertThat(browser.text(".tiles")).contains("Polls every 100 ms");
        browser.screenshot("console-polled");
        browser.assertFitsAPhone("console-polled-phone");
    }

    @Test
    void showsRestoredRowsAndTheirAgeWhileTheDatabaseIsDown() {
        shop.start();
        shop.stop();
        Instant stopped = Instant.now();
        shop.database.execute("alter table shops rename to away");
        shop.start();

        show("shops");
        assertMarked("shops", "Feed broken");
        assertThat(browser.text(listed("shops"))).contains("4 rows").containsPattern("rows [\\d.]+ m?s old");
        assertThat(browser.text("#notices")).contains("serves the rows of its snapshot");
        assertMarked("leaders", "Source has a fault");

        // The age counts from the last poll before the restart, and not from the start.
        eventually(() -> assertThat(Instant.now()).isAfter(stopped.plusSeconds(1)));
        double leastAge = (double) Duration.between(stopped, Instant.now()).toMillis() / 1000;
        show("revenue");
        String age = browser.text(".tiles").replaceFirst(".*Age of rows ([\\d.]+) s .*", "$1");
        assertThat(Double.parseDouble(age)).isGreaterThan(0.99 * leastAge);
        show("shops");
        browser.screenshot("console-restored");
        browser.assertFitsAPhone("console-restored-phone");

        shop.database.execute("alter table away rename to shops");
        awaitNoMarks();
    }

    @Test
    void marksALoadThatHangs() {
        shop.start();
        ConsoleShop.Rates rates = shop.bean(ConsoleShop.Rates.class);
        show("rates");

        rates.permit.acquireUninterruptibly();
        CompletableFuture<Long> refresh = shop.bean(ColTables.class).refresh("rates");
        try {
            assertMarked("rates", "Load overdue");
            browser.awaitText("#notices", "under way for", "keeps its earlier rows");
        } finally {
            rates.permit.release();
        }

        refresh.join();
        awaitNoMarks();
    }

    @Test
    void marksACheckThatHangsAndASnapshotThatGetsNoThread() throws SQLException {
        shop.start(
                "colql.tables.shops.source.query=select * from shops for update wait 120",
                "colql.tables.shops.snapshot.interval=200ms");
        show("shops");

        shop.loadExecutor().stop();
        try (Connection other = shop.database.getDataSource().getConnection();
                Statement lock = other.createStatement()) {
            other.setAutoCommit(false);
            lock.execute("select * from shops where id = 1 for update wait 120");
            assertMarked("shops", "Check overdue");
            assertMarked("shops", "Snapshot overdue");
            browser.awaitText("#notices", "Deleted rows stay until it ends", "The write was due");
        } finally {
            shop.loadExecutor().start();
        }

        awaitNoMarks();
    }

    /** Only a view of PostgreSQL tables falls behind, so this changes the endpoint's answer on its way to the page. */
    @Test
    void marksAViewThatIsBehind() {
        shop.start();
        show("revenue");

        browser.run("""
                window.realFetch = fetch;
                window.fetch = async (...request) =>
                    new Response((await (await realFetch(...request)).text()).replaceAll('"behind":false', '"behind":true'));""");
        assertMarked("revenue", "View behind");
        browser.awaitText("#notices", "the last moment that its sources shared");

        browser.run("window.fetch = realFetch");
        awaitNoMarks();
    }

    @Test
    void marksSkippedChangesUntilAReloadSkipsNone() {
        shop.start();
        show("shops");

        shop.database.execute("update shops set floors = null, changed = '2022-01-01 00:00:00' where id = 1");
        assertMarked("shops", "Changes skipped");
        browser.awaitText("#feed", "Last error", "NULL_VALUE");

        shop.database.execute("update shops set floors = 2 where id = 1");
        shop.bean(ColTables.class).refresh("shops").join();
        awaitNoMarks();
    }

    @Test
    void marksADamagedSnapshotAndALiveFeedThatIsFarBehind() throws IOException {
        Files.writeString(shop.snapshot(), "not a snapshot");
        shop.start(
                "colql.tables.events.columns.id=int32",
                "colql.tables.events.key=id",
                "colql.tables.events.source.bean=backlog");

        show("events");

        assertMarked("shops", "Snapshot not restored");
        assertMarked("events", "Feed behind");
        browser.awaitText(".tiles", "Age of rows 5 min");
    }

    @Test
    void aLongListKeepsFaultsAndFiguresInViewAndOpensATableAtItsTop() {
        List<String> settings = new ArrayList<>(List.of(
                "colql.tables[a.b].columns.dot=int32",
                "colql.tables[a/b].columns.slash=int32",
                "colql.tables.zones.columns.id=int32",
                "colql.tables.zones.source.query=select id from nowhere",
                "colql.tables.zones.source.startup=background"));
        for (int table = 0; table < 16; table++) {
            settings.add("colql.tables.region" + table + ".columns.id=int32");
        }
        shop.start(settings.toArray(String[]::new));

        browser.onAPhone(() -> {
            browser.open(shop.console());
            browser.awaitText("#attention", "Load failed", "zones");
            assertThat(isInView("#attention")).isTrue();
            assertThat(browser.text(listed("sales"))).containsPattern("20,000 rows · [\\d.]+ [kM]B");
            assertThat(browser.find(listed("sales") + " small").isDisplayed()).isTrue();
            browser.screenshot("console-list-phone");

            browser.find(listed("sales") + " a").click();
            browser.awaitText("main", "sales", "Memory by column");
            assertThat(List.of("#attention", "main h2", ".tiles")).allMatch(ConsoleShopBrowserTest::isInView);

            for (String table : List.of("a.b", "a/b")) {
                browser.find("#all-tables").click();
                eventually(() -> browser.find(listed(table) + " a").click());
                browser.awaitText("#memory .name", table.equals("a.b") ? "dot" : "slash");
            }
        });

        show("sales");
        browser.awaitText("main", "Memory by column");
        browser.run("document.body.style.minHeight = '4000px'; scrollTo(0, 600)");
        browser.find(listed("shops") + " a").click();
        browser.awaitText("main h2", "shops");
        eventually(() -> assertThat(isInView("main h2")).isTrue());
        browser.screenshot("console-list");
    }
}
