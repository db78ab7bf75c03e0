package io.colql.bench;

import static io.colql.bench.CatalogueCalls.PAGE;
import static io.colql.bench.CatalogueCalls.SUGGESTIONS;

import io.colql.bench.Product.Money;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The catalogue in DuckDB, with enums for all words that repeat, tags too, and each name also stored in lower case. Its
 * indexes serve neither an order nor a list, so the reads have none.
 */
final class DuckDbCatalogue {
    private static final String SELECT =
            "SELECT shop, sku, id, name, category, brand, amount, currency, tags, updated FROM products ";

    private final Recorder recorder;
    private final DuckDb database;

    private DuckDbCatalogue(Recorder recorder, DuckDb database) {
        this.recorder = recorder;
        this.database = database;
    }

    static void measure(Recorder recorder) {
        try (DuckDb database = new DuckDb()) {
            DuckDbCatalogue catalogue = new DuckDbCatalogue(recorder, database);
            catalogue.load();
            catalogue.pages();
            catalogue.scans();
            if (recorder.wants(CatalogueSuite.BUILD)) {
                catalogue.build();
            }
        }
    }

    private void load() {
        database.execute("""
                CREATE TABLE raw (shop TEXT, sku TEXT, id UUID, name TEXT, category TEXT, brand TEXT,
                                  amount DECIMAL(9, 2), currency TEXT, tags TEXT[], updated TIMESTAMPTZ)""");
        database.append("raw", recorder.rows(), (appender, row) -> {
            Product product = Product.of(row, recorder.rows());
            appender.append(product.shop()).append(product.sku()).append(product.id());
            appender.append(product.name()).append(product.category()).append(product.brand());
            appender.append(product.price().amount()).append(product.price().currency());
            appender.append(product.tags()).append(product.updated());
        });
        Map.of(
                        "shop", Product.SHOPS,
                        "category", Product.CATEGORIES,
                        "brand", Product.BRANDS,
                        "currency", Product.CURRENCIES,
                        "tag", Product.TAGS)
                .forEach((type, values) -> database.execute("CREATE TYPE " + type + " AS " + DuckDb.enumOf(values)));
        database.execute("""
                CREATE TABLE products AS
                SELECT shop::shop AS shop, sku, id, name, lower(name) AS lower_name, category::category AS category,
                       brand::brand AS brand, amount, currency::currency AS currency, tags::tag[] AS tags, updated
                FROM raw""");
        database.execute("DROP TABLE raw");
    }

    private void pages() {
        time(CatalogueSuite.TYPE_AHEAD, call -> {
            String prefix = CatalogueCalls.lowerPrefix(call);
            return Product.digest(products(
                    "WHERE lower_name >= ? AND lower_name < ? ORDER BY lower_name LIMIT " + SUGGESTIONS,
                    prefix,
                    CatalogueCalls.end(prefix)));
        });
        time(CatalogueSuite.FIRST_PAGE, call -> Product.digest(products("ORDER BY lower_name LIMIT " + PAGE)));
        time(
                CatalogueSuite.BY_PRICE,
                call -> CatalogueCalls.prices(products(
                        "WHERE category = ?::category ORDER BY amount LIMIT " + PAGE, CatalogueCalls.category(call))));
    }

    private void scans() {
        facets(CatalogueSuite.TAG_FACETS, "unnest(tags)");
        facets(CatalogueSuite.BRAND_FACETS, "brand");
        time(
                CatalogueSuite.CONTAINS,
                call -> database.number(
                        "SELECT count(*) FROM products WHERE contains(name, ?)", CatalogueCalls.word(call)));
        time(
                CatalogueSuite.CONTAINS_ANY_CASE,
                call -> database.number(
                        "SELECT count(*) FROM products WHERE contains(lower_name, ?)",
                        CatalogueCalls.word(call).toLowerCase(Locale.ROOT)));
    }

    private void facets(Workload workload, String facet) {
        String sql = "SELECT facet, count(*) FROM (SELECT " + facet
                + " AS facet FROM products WHERE amount < ?::DECIMAL(9, 2)) GROUP BY facet";
        time(
                workload,
                call -> CatalogueCalls.facets(database.list(
                        sql, row -> Map.entry(row.getString(1), row.getLong(2)), CatalogueCalls.broadPrice(call))));
    }

    private void build() {
        recorder.repeatInTurns(CatalogueSuite.BUILD, shot -> {
            database.execute("DROP INDEX IF EXISTS by_name");
            recorder.clockRun(
                    CatalogueSuite.BUILD, () -> database.execute("CREATE INDEX by_name ON products (lower_name)"));
        });
        String middle = database.list(
                        "SELECT name FROM products ORDER BY lower_name LIMIT 1 OFFSET " + recorder.rows() / 2,
                        row -> row.getString(1))
                .get(0);
        recorder.answer(CatalogueSuite.BUILD, middle.hashCode() & 0xFFFFFFF);
    }

    private void time(Workload workload, Operation operation) {
        recorder.time(workload, operation, CatalogueSuite.ITERATION_MILLIS);
    }

    private List<Product> products(String clauses, Object... parameters) {
        return database.list(SELECT + clauses, DuckDbCatalogue::product, parameters);
    }

    private static Product product(ResultSet row) throws SQLException {
        return new Product(
                row.getString(1),
                row.getString(2),
                (UUID) row.getObject(3),
                row.getString(4),
                row.getString(5),
                row.getString(6),
                new Money(row.getBigDecimal(7), row.getString(8)),
                Arrays.stream((Object[]) row.getArray(9).getArray())
                        .map(String::valueOf)
                        .collect(Collectors.toSet()),
                row.getObject(10, OffsetDateTime.class));
    }
}
