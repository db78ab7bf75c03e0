package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.related;
import static io.colql.Columns.when;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.source.Jdbc;
import io.colql.source.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.net.URL;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** Ten questions of the Pagila rental shop, against a real PostgreSQL, as {@code .ci/postgres} starts one. */
@EnabledIfSystemProperty(named = PagilaTest.URL, matches = ".+")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PagilaTest {
    static final String URL = "colql.postgres.url";

    private static final Pattern COPY = Pattern.compile("(?ms)^(COPY [^\\n]*);\\n(.*?)^\\\\\\.$");

    private final PGSimpleDataSource source = new PGSimpleDataSource();
    private SqlTwin database;
    private ColTable<Row> films;
    private ColTable<Row> actors;
    private ColTable<Row> roles;
    private ColTable<Row> categories;
    private ColTable<Row> filmCategories;
    private ColTable<Row> copies;
    private ColTable<Row> rentals;
    private ColTable<Row> payments;
    private ColTable<Row> customers;

    @BeforeAll
    void load() throws IOException, SQLException {
        String schema = Files.readString(TestData.file("data/pagila/pagila-schema.sql"));
        try (SqlTwin server = new SqlTwin(System.getProperty(URL))) {
            server.execute("drop database if exists pagila");
            server.execute("create database pagila");
        }
        source.setURL(System.getProperty(URL));
        source.setDatabaseName("pagila");
        try (Connection connection = source.getConnection();
                InputStream data =
                        new GZIPInputStream(Files.newInputStream(TestData.file("data/pagila/pagila-data.sql.gz")))) {
            // The dump's owner does not exist here, and its rows come before some that they refer to.
            connection.createStatement().execute(schema.replaceAll("(?m)^(ALTER .* OWNER TO|GRANT|REVOKE) .*$", ""));
            connection.createStatement().execute("set session_replication_role = replica");
            for (Matcher copy = COPY.matcher(new String(data.readAllBytes(), UTF_8)); copy.find(); ) {
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn(copy.group(1), new StringReader(copy.group(2)));
            }
            connection.createStatement().execute("analyze");
        }
        database = new SqlTwin(System.getProperty(URL).replace("/postgres?", "/pagila?"));
        films = tableOf("film", "film_id, title, rental_duration, length", "film_id");
        actors = tableOf("actor", "actor_id, first_name, last_name", "actor_id");
        roles = tableOf("film_actor", "actor_id, film_id", "actor_id+film_id", "film_id");
        categories = tableOf("category", "category_id, name", "category_id");
        filmCategories = tableOf("film_category", "film_id, category_id", "film_id+category_id");
        copies = tableOf("inventory", "inventory_id, film_id, store_id", "inventory_id", "film_id");
        rentals = tableOf("rental", "*", "rental_id", "inventory_id", "customer_id");
        payments = tableOf("payment", "*", "payment_id", "rental_id");
        customers = tableOf("customer", "customer_id, last_name, store_id", "customer_id");
    }

    @AfterAll
    void close() throws SQLException {
        if (database != null) {
            database.close();
        }
    }

    private ColTable<Row> tableOf(String name, String columns, String key, String... indexes) {
        Source rows = Jdbc.from(source, "select " + columns + " from " + name + " order by 1, 2");
        ColTable<Row> table = ColTable.builder(rows.schema())
                .name(name)
                .key(key.split("\\+", -1))
                .equalityIndex(indexes)
                .build();
        rows.replaceRowsOf(table);
        return table;
    }

    private void assertAnswer(Results<Row> rows, String sql) {
        assertAnswer(rows.stream().map(Row::values).toList(), sql);
    }

    private void assertAnswer(List<? extends Collection<?>> rows, String sql) {
        assertThat(rows).isNotEmpty();
        database.assertSame(rows.stream(), sql);
    }

    private Relation<Object, Row> copiesOfFilm() {
        return related(col("film_id"), copies, col("film_id"));
    }

    private Relation<Object, Row> rentalsOf(String column) {
        return related(col(column), rentals, col(column));
    }

    private NamedColumn filmOfRental() {
        return lookup(col("inventory_id"), copies, col("film_id"));
    }

    private CollectionColumn<Object, Set<Object>, Object> categoriesOf(NamedColumn film) {
        return related(film, filmCategories, col("film_id"))
                .values(lookup(col("category_id"), categories, col("name")));
    }

    @Test
    void filmsInStockInOneStore() {
        Condition<Object> out =
                rentalsOf("inventory_id").where(col("return_date").isNull()).exists();
        var inStock = copiesOfFilm().where(col("store_id").eq(1)).where(out.not());

        assertAnswer(films.where(inStock.exists()).select(col("title"), inStock.count()), """
                select title, count(*) from film join inventory i using (film_id) where store_id = 1
                and not exists (select from rental where inventory_id = i.inventory_id and return_date is null)
                group by film_id order by film_id
                """);
    }

    @Test
    void filmsOfWhichNoStoreHasACopy() {
        assertAnswer(
                films.where(copiesOfFilm().exists().not()).select("title"),
                "select title from film left join inventory using (film_id) where inventory_id is null order by film_id");
    }

    @Test
    void revenueByCategory() {
        var category =
                categoriesOf(lookup(col("rental_id"), rentals, filmOfRental())).elements();
        var revenue = Aggregate.<Row>sum("amount");

        assertAnswer(
                payments.query().groupBy(category).orderBy(revenue.desc()).list().stream()
                        .map(group -> List.of(group.get(category), group.get(revenue)))
                        .toList(),
                """
                select name, sum(amount) from payment join rental using (rental_id) join inventory using (inventory_id)
                join film_category using (film_id) join category using (category_id) group by name order by 2 desc
                """);
    }

    @Test
    void bestCustomersAndTheirLastRental() {
        NamedColumn spent =
                related(col("customer_id"), payments, col("customer_id")).sum(col("amount"));
        NamedColumn last = rentalsOf("customer_id")
                .orderBy(col("rental_date").desc(), col("rental_id").desc())
                .limit(1)
                .max(lookup(filmOfRental(), films, col("title")));

        assertAnswer(customers.query().orderBy(spent.desc()).limit(10).select(col("last_name"), spent, last), """
                select last_name, (select sum(amount) from payment where customer_id = c.customer_id),
                (select title from rental join inventory using (inventory_id) join film using (film_id)
                 where customer_id = c.customer_id order by rental_date desc, rental_id desc limit 1)
                from customer c order by 2 desc, customer_id limit 10
                """);
    }

    @Test
    void mostRentedFilms() {
        NumberColumn<Object, Long, Long> rented =
                copiesOfFilm().sum(rentalsOf("inventory_id").count());

        assertAnswer(films.query().orderBy(rented.desc()).limit(20).select(col("title"), rented), """
                select title, count(*) from film join inventory using (film_id) join rental using (inventory_id)
                group by film_id order by 2 desc, film_id limit 20
                """);
    }

    @Test
    void actorsOfLongFilmsAsFacets() {
        var cast = related(col("film_id"), roles, col("film_id"))
                .values(lookup(col("actor_id"), actors, col("last_name")));
        Map<Object, Long> counts =
                new TreeMap<>(films.where(col("length").gt(170)).countBy(cast.elements()));

        assertAnswer(
                counts.entrySet().stream()
                        .map(entry -> List.of(entry.getKey(), entry.getValue()))
                        .toList(),
                """
                select last_name, count(distinct film_id) from film join film_actor using (film_id) join actor using (actor_id)
                where length > 170 group by 1 order by last_name collate "C"
                """);
    }

    @Test
    void actorsWhoNeverPlayedInAHorrorFilm() {
        var horror = related(col("actor_id"), roles, col("actor_id"))
                .where(categoriesOf(col("film_id")).has("Horror"));

        assertAnswer(
                actors.where(horror.exists().not())
                        .select(col("first_name").concat(" ").concat(col("last_name"))),
                """
                select first_name || ' ' || last_name from actor where actor_id not in (select actor_id from film_actor
                join film_category using (film_id) join category using (category_id) where name = 'Horror') order by actor_id
                """);
    }

    @Test
    void customersWhoOftenReturnLate() {
        NamedColumn due =
                col("rental_date").plus(lookup(filmOfRental(), films, col("rental_duration")), ChronoUnit.DAYS);
        NamedColumn share = rentalsOf("customer_id")
                .avg(when(col("return_date").gt(due), col("staff_id")).otherwise(0));
        var late = rentalsOf("customer_id").where(col("return_date").gt(due)).count();

        assertAnswer(customers.where(late.gte(20)).select(col("last_name"), late, share), """
                select last_name, count(*) filter (where late), avg(case when late then staff_id else 0 end) from customer
                join (select customer_id, staff_id, return_date > rental_date + rental_duration * interval '24 hours' late
                from rental join inventory using (inventory_id) join film using (film_id)) r using (customer_id)
                group by customer_id having count(*) filter (where late) >= 20 order by customer_id
                """);
    }

    @Test
    void customersWhoRentedAFilmTwice() {
        var films = rentalsOf("customer_id").countDistinct(filmOfRental());
        var all = rentalsOf("customer_id").count();

        assertAnswer(customers.where(all.gt(films)).select(col("customer_id"), all.minus(films)), """
                select customer_id, count(*) - count(distinct film_id) from rental join inventory using (inventory_id)
                group by 1 having count(*) > count(distinct film_id) order by 1
                """);
    }

    @Test
    void oneCustomersPageWithNestedRentalsAndPayments() {
        record Paid(BigDecimal amount) {}
        record Rented(String title, List<Paid> paid) {}
        record Page(String last_name, List<Rented> rented) {}
        var paid = related(col("rental_id"), payments, col("rental_id")).rows(Paid.class);
        var rented = rentalsOf("customer_id")
                .orderBy(col("rental_date").desc())
                .limit(5)
                .rows(Rented.class, lookup(filmOfRental(), films, col("title")).as("title"), paid.as("paid"));
        Page page = customers
                .where(col("customer_id").eq(148))
                .select(Page.class, rented.as("rented"))
                .first()
                .orElseThrow();

        assertAnswer(
                page.rented().stream()
                        .flatMap(rental -> rental.paid().stream()
                                .map(payment -> List.of(page.last_name(), rental.title(), payment.amount())))
                        .toList(),
                """
                select last_name, title, amount
                from (select * from rental where customer_id = 148 order by rental_date desc, rental_id limit 5) r
                join customer using (customer_id) join inventory using (inventory_id) join film using (film_id)
                join payment using (rental_id) order by rental_date desc, rental_id, payment_id
                """);
    }
}
