package io.colql.spring;

import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.related;
import static io.colql.Columns.truncate;
import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.packageOf;
import static io.colql.spring.Contexts.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.SortedIndex;
import io.colql.Tables;
import io.colql.spring.pagila.Pagila;
import io.colql.spring.pagila.Pagila.Actor;
import io.colql.spring.pagila.Pagila.Customer;
import io.colql.spring.pagila.Pagila.Film;
import io.colql.spring.pagila.Pagila.FilmActor;
import io.colql.spring.pagila.Pagila.Inventory;
import io.colql.spring.pagila.Pagila.Payment;
import io.colql.spring.pagila.Pagila.Rental;
import io.colql.spring.pagila.ScratchDatabase;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;

/** Views of Pagila equal the database's own answers, under writes, cut streams and reloads. */
@Timeout(180)
@EnabledIfSystemProperty(named = "colql.postgres.url", matches = ".+")
@EnabledIfSystemProperty(named = "colql.testdata", matches = ".+")
class PostgresViewsTest {
    private final ScratchDatabase database = new ScratchDatabase(System.getProperty("colql.postgres.url"));
    private final JdbcTemplate sql = database.sql();
    private final Random random = new Random(29);
    private volatile boolean finished;

    record Revenue(Integer store, Instant day, long count, BigDecimal total) {}

    record Spender(int customerId, String name, @SortedIndex BigDecimal total) {}

    record Card(int filmId, Set<String> actors, long free) {}

    @Configuration(proxyBeanMethods = false)
    static class Views {
        @Bean
        ColTable<Revenue> revenue(ColTable<Payment> payments, ColTable<Rental> rentals, ColTable<Inventory> inventory) {
            var copy = lookup(col(Payment::rentalId), rentals, col(Rental::inventoryId));
            return payments.query()
                    .groupBy(
                            lookup(copy, inventory, col(Inventory::storeId)).as("store"),
                            truncate(col(Payment::paymentDate), ChronoUnit.DAYS, ZoneOffset.UTC)
                                    .as("day"))
                    .aggregate(sum(col(Payment::amount)).as("total"))
                    .materialize(Revenue.class);
        }

        @Bean
        ColTable<Spender> spenders(ColTable<Payment> payments, ColTable<Customer> customers) {
            return customers
                    .query()
                    .select(
                            Spender.class,
                            col(Customer::lastName).as("name"),
                            related(col(Customer::customerId), payments, col(Payment::customerId))
                                    .sum(col(Payment::amount))
                                    .as("total"))
                    .materialize();
        }

        @Bean
        ColTable<Card> cards(
                ColTable<Film> films,
                ColTable<FilmActor> roles,
                ColTable<Actor> actors,
                ColTable<Inventory> inventory,
                ColTable<Rental> rentals) {
            var out = related(col(Inventory::inventoryId), rentals, col(Rental::inventoryId))
                    .where(col(Rental::returnDate).isNull());
            var free = related(col(Film::filmId), inventory, col(Inventory::filmId))
                    .where(out.exists().not());
            var cast = related(col(Film::filmId), roles, col(FilmActor::filmId));
            return films.query()
                    .select(
                            Card.class,
                            cast.values(lookup(col(FilmActor::actorId), actors, col(Actor::lastName)))
                                    .as("actors"),
                            free.count().as("free"))
                    .materialize();
        }
    }

    @Test
    void viewsEqualTheDatabasesAnswers() throws Exception {
        database.loadPagila(System.getProperty("colql.testdata"));
        for (String partition :
                sql.queryForList("select relname from pg_class where relispartition and relkind = 'r'", String.class)) {
            sql.execute("alter table " + partition + " replica identity full");
        }
        sql.execute("create publication colql for all tables with (publish_via_partition_root = true)");
        BARE.withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
                .withPropertyValues(database.properties())
                .withInitializer(packageOf(Pagila.class))
                .withUserConfiguration(Views.class)
                .run(context -> {
                    assertThat(context.getBean(ColTables.class).isReady("revenue"))
                            .isTrue();
                    CompletableFuture<Void> reader =
                            CompletableFuture.runAsync(() -> readSnapshots(context), work -> new Thread(work).start());
                    try {
                        for (int round = 0; round < 6; round++) {
                            write();
                            if (round % 3 == 1) {
                                sql.execute(
                                        "select pg_terminate_backend(pid, 10000) from pg_stat_activity where backend_type = 'walsender'");
                            } else if (round % 3 == 2) {
                                var unused =
                                        context.getBean(ColTables.class).refresh(round == 2 ? "rental" : "payment");
                            }
                            write();
                            assertEqualsDatabase(context);
                        }
                    } finally {
                        finished = true;
                    }
                    reader.get();
                });
    }

    private void write() {
        for (int i = 0; i < 8; i++) {
            int customer = 1 + random.nextInt(599);
            sql.execute("""
                    update payment set amount = amount + 25 where customer_id = %1$d;
                    delete from payment where payment_id = (select min(payment_id) from payment where customer_id = %1$d);
                    update rental set return_date = case when return_date is null then now() end where customer_id = %1$d;
                    update inventory set store_id = 3 - store_id, film_id = %1$d where inventory_id = %2$d and store_id < 3;
                    update customer set last_name = last_name || 'x' where customer_id = %1$d;
                    update actor set last_name = 'A%2$d' where actor_id = %1$d / 3;
                    delete from film_actor where film_id = %1$d""".formatted(customer, 1 + random.nextInt(4000)));
        }
    }

    private void readSnapshots(ApplicationContext context) {
        ColTable<Payment> payments = table(context, Payment.class);
        do {
            Tables.Snapshot now = context.getBean(ColTables.class).snapshot();
            BigDecimal total = now.of(payments).query().sum(col(Payment::amount));
            assertThat(now.of(table(context, Revenue.class)).query().sum(col(Revenue::total)))
                    .isEqualTo(total);
            assertThat(now.of(table(context, Spender.class)).query().sum(col(Spender::total)))
                    .isEqualTo(total);
        } while (!finished);
    }

    private void assertEqualsDatabase(ApplicationContext context) {
        context.getBean(ColTables.class).catchUp().join();
        assertThat(new HashSet<>(table(context, Revenue.class).query().list()))
                .isEqualTo(new HashSet<>(sql.query(
                        """
                        select store_id, date_trunc('day', payment_date, 'UTC'), count(*), sum(amount)
                        from payment join rental using (rental_id) join inventory using (inventory_id) group by 1, 2""",
                        (row, n) -> new Revenue(
                                row.getInt(1),
                                row.getTimestamp(2).toInstant(),
                                row.getLong(3),
                                row.getBigDecimal(4)))));
        assertThat(table(context, Spender.class)
                        .query()
                        .orderBy(
                                col(Spender::total).desc(),
                                col(Spender::customerId).asc())
                        .limit(10)
                        .list())
                .isEqualTo(
                        sql.query("""
                        select customer_id, last_name, sum(amount) from customer join payment using (customer_id)
                        group by 1 order by 3 desc, 1 limit 10""", (row, n) -> new Spender(row.getInt(1), row.getString(2), row.getBigDecimal(3))));
        assertThat(table(context, Card.class).query().orderBy("filmId").list())
                .isEqualTo(sql.query(
                        """
                        select film_id,
                          array(select distinct last_name from film_actor a join actor using (actor_id) where a.film_id = f.film_id),
                          (select count(*) from inventory i where i.film_id = f.film_id and not exists
                            (select from rental r where r.inventory_id = i.inventory_id and return_date is null))
                        from film f order by 1""",
                        (row, n) -> new Card(
                                row.getInt(1), Set.of((String[]) row.getArray(2).getArray()), row.getLong(3))));
    }
}
