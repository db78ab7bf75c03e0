package io.colql.internal.view;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.related;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.ColqlType;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.GroupQuery;
import io.colql.PrimaryKey;
import io.colql.Row;
import io.colql.SortedIndex;
import io.colql.Subscription;
import io.colql.Tables;
import io.colql.ViewDiagnostics;
import io.colql.internal.table.TableAccess;
import io.colql.internal.version.Lockstep;
import io.colql.internal.write.Cascade;
import io.colql.internal.write.Writer;
import io.colql.testing.ManualExecutor;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("edges")
class ViewsTest {
    record Branch(@PrimaryKey int id, String city) {}

    record Payment(
            @PrimaryKey int id,
            int storeId,
            LocalDate day,
            @ColqlType("decimal(2)") BigDecimal amount) {}

    record Revenue(
            String store,
            LocalDate day,
            long count,
            @SortedIndex @ColqlType("decimal(2)") BigDecimal total) {}

    record Card(int id, String city, long payments) {}

    record Reading(@PrimaryKey int id, boolean high, long whole, double real) {}

    private static final LocalDate DAY = LocalDate.of(2026, 1, 1);

    private final ColTable<Branch> stores = ColTable.of(Branch.class);
    private final ColTable<Payment> payments = ColTable.of(Payment.class);
    private final ColTable<Reading> readings = ColTable.of(Reading.class);

    private static Payment payment(int id, int store, String amount) {
        return new Payment(id, store, DAY, new BigDecimal(amount));
    }

    private GroupQuery<Payment> byStore() {
        return payments.query()
                .groupBy(
                        lookup(col(Payment::storeId), stores, col(Branch::city)).as("store"), col(Payment::day))
                .aggregate(Aggregate.sum(col(Payment::amount)).as("total"));
    }

    private static ViewDiagnostics costsOf(ColTable<?> view) {
        return view.diagnostics().view();
    }

    @Test
    void aGroupedViewFollowsItsTableAndItsLookups() {
        payments.insertMany(List.of(payment(1, 1, "1.50"), payment(2, 2, "2.00")));
        ColTable<Revenue> revenue = byStore().materialize(Revenue.class);
        assertThat(revenue.query().list()).containsExactly(new Revenue(null, DAY, 2, new BigDecimal("3.50")));

        stores.insertMany(List.of(new Branch(1, "Oslo"), new Branch(2, "Rome")));
        payments.insert(payment(3, 1, "4.00"));

        assertThat(revenue.query().orderBy(col(Revenue::total).desc()).list())
                .containsExactly(
                        new Revenue("Oslo", DAY, 2, new BigDecimal("5.50")),
                        new Revenue("Rome", DAY, 1, new BigDecimal("2.00")));
        assertThat(revenue.findByKey("Rome", DAY)).isPresent();
        assertThat(revenue.name()).isEqualTo("revenue");
        assertThat(revenue.key()).containsExactly("store", "day");
        assertThat(revenue.diagnostics().index("sorted:total")).isPresent();
        assertThat(payments.diagnostics().view()).isNull();
        assertThat(costsOf(revenue).sources()).containsExactly("payment", "branch");
        assertThat(costsOf(revenue).addedIndexes()).containsExactly("payment.equality:storeId");
        assertThat(costsOf(revenue).commits()).isEqualTo(2);
        assertThat(costsOf(revenue).recomputations()).isZero();
    }

    @Test
    void aSelectedViewFollowsARelationAndTellsOnlyWhatDiffers() {
        stores.insertMany(List.of(new Branch(1, "Oslo"), new Branch(2, "Rome")));
        ColTable<Card> cards = stores.query()
                .select(
                        Card.class,
                        related(col(Branch::id), payments, col(Payment::storeId))
                                .count()
                                .as("payments"))
                .materialize();
        ManualExecutor executor = new ManualExecutor();
        List<String> heard = new ArrayList<>();
        cards.onChange(
                executor,
                changes -> changes.forEach(change -> heard.add(change.after().id() + ": "
                        + change.before().payments() + " to " + change.after().payments())));

        payments.insert(payment(1, 1, "1.00"));
        payments.upsert(payment(1, 1, "2.00"));
        payments.replaceAll(List.of(payment(7, 1, "1.00"), payment(8, 2, "1.00")));
        executor.runAll();

        assertThat(heard).containsExactly("1: 0 to 1", "2: 0 to 1");
    }

    @Test
    void aViewKeepsConvertersAndEmbeddedRecords() {
        record Size(int width, int height) {}
        record Box(@PrimaryKey int id, Currency currency, Size size) {}
        ColTable<Box> boxes = ColTable.builder(Box.class)
                .converter(Currency.class, ColumnType.STRING, Currency::getCurrencyCode, Currency::getInstance)
                .build();
        ColTable<Box> wide = boxes.where(col("size.width").gt(1)).materialize();
        Box box = new Box(2, Currency.getInstance("EUR"), new Size(2, 3));

        boxes.insertMany(List.of(new Box(1, box.currency(), new Size(1, 1)), box));

        assertThat(wide.query().list()).containsExactly(box);
        assertThat(wide.name()).isEqualTo("boxView");
    }

    @Test
    void floatingSumsDoNotDrift() {
        ColTable<Row> sums = readings.query()
                .groupBy("high")
                .aggregate(Aggregate.sum("real").as("sum"))
                .materialize();
        readings.insert(new Reading(0, true, 0, 0.1));
        double[] passing = {1e16, 1e300, -3.3, 1e-300, 1e100};
        for (int i = 0; i < passing.length; i++) {
            readings.insert(new Reading(i + 1, true, 0, passing[i]));
        }
        for (int i = 0; i < passing.length; i++) {
            readings.deleteByKey(i + 1);
        }
        assertThat(sums.findByKey(true).orElseThrow().get("sum")).isEqualTo(0.1);
        assertThat(costsOf(sums).recomputations()).isZero();
    }

    @Test
    void anOverflowFailsReadsAndNoWriteUntilItIsGone() {
        ColTable<Row> sums = readings.query()
                .groupBy("high")
                .aggregate(Aggregate.sum("whole").as("sum"))
                .materialize();
        ColTable<Row> positive = sums.where(col("sum").gt(0)).materialize();
        readings.insertMany(List.of(new Reading(1, true, Long.MAX_VALUE, 0), new Reading(2, true, 1, 0)));
        readings.insert(new Reading(3, false, 5, 0));

        assertRefused(ErrorCode.OVERFLOW, sums::size);
        assertRefused(ErrorCode.OVERFLOW, () -> sums.findByKey(false));
        assertRefused(ErrorCode.OVERFLOW, () -> sums.writeTo(new ByteArrayOutputStream()));
        assertRefused(ErrorCode.OVERFLOW, () -> positive.query().list());
        assertRefused(
                ErrorCode.OVERFLOW,
                () -> readings.where(lookup(col("high"), sums, col("sum")).gt(0))
                        .count());
        assertThat(costsOf(sums).failure()).isNotNull();

        readings.deleteByKey(1);
        assertThat(positive.query().distinct("sum")).containsExactlyInAnyOrder(1L, 5L);
    }

    @Test
    void aRecordThatRefusesARowFailsOnlyReads() {
        record Few(int storeId, long count) {
            Few {
                if (count > 1) {
                    throw new IllegalArgumentException();
                }
            }
        }
        ColTable<Few> few = payments.query().groupBy("storeId").materialize(Few.class);
        payments.insertMany(List.of(payment(1, 1, "1"), payment(2, 1, "1")));
        assertThat(costsOf(few).failure()).isNotNull();
        payments.deleteByKey(1);
        assertThat(few.query().list()).containsExactly(new Few(1, 1));
    }

    @Test
    void aViewRefusesWritesAndFeeds() {
        ColTable<Payment> view = payments.query().materialize();
        assertRefused(ErrorCode.READ_ONLY_VIEW, () -> view.insert(payment(1, 1, "1")));
        assertRefused(ErrorCode.READ_ONLY_VIEW, view::clear);
        assertRefused(ErrorCode.READ_ONLY_VIEW, () -> view.query().delete());
        assertRefused(ErrorCode.READ_ONLY_VIEW, () -> view.write(tx -> {}));
        assertRefused(ErrorCode.READ_ONLY_VIEW, () -> Tables.write(List.of(payments, view), tx -> {}));
        assertRefused(
                ErrorCode.READ_ONLY_VIEW, () -> TableAccess.of(view).writer().follow(this));
    }

    @Test
    void whatCannotBeMaterializedIsRefusedAtOnce() {
        record NoDay(String store, long count) {}
        record Coarse(
                String store,
                LocalDate day,
                @ColqlType("decimal(1)") BigDecimal total) {}
        record OtherKey(@PrimaryKey String store, LocalDate day) {}
        record Keyless(int n) {}
        assertRefused(
                ErrorCode.INVALID_QUERY, () -> payments.query().orderBy("day").materialize());
        assertRefused(ErrorCode.INVALID_QUERY, () -> payments.query().limit(1).materialize());
        assertRefused(
                ErrorCode.INVALID_QUERY,
                () -> payments.query().filter(row -> true).materialize());
        assertRefused(ErrorCode.INVALID_QUERY, () -> byStore().limit(1).materialize());
        assertRefused(
                ErrorCode.INVALID_QUERY,
                () -> byStore().orderBy(col("day").asc()).materialize());
        assertRefused(ErrorCode.INVALID_QUERY, () -> payments.snapshot().query().materialize());
        assertRefused(
                ErrorCode.INVALID_QUERY, () -> payments.write(tx -> tx.query().materialize()));
        assertRefused(
                ErrorCode.REENTRANT_WRITE,
                () -> payments.write(tx -> payments.query().materialize()));
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> byStore().materialize(NoDay.class));
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> byStore().materialize(OtherKey.class));
        assertRefused(
                ErrorCode.INVALID_SCHEMA, () -> payments.query().select("day").materialize());
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> byStore().materialize(Coarse.class));
        assertRefused(
                ErrorCode.TYPE_MISMATCH,
                () -> stores.query()
                        .select(
                                col("id"),
                                related(col(Branch::id), payments, col(Payment::storeId))
                                        .rows()
                                        .as("all"))
                        .materialize());
        assertRefused(
                ErrorCode.UNIQUE_INDEX_REQUIRED,
                () -> ColTable.of(Keyless.class).query().materialize());
        assertThat(TableAccess.of(payments).writer().dependents()).isEmpty();
    }

    @Test
    void aDroppedViewFollowsNothingAndCannotBeRead() {
        ColTable<Revenue> revenue = byStore().materialize(Revenue.class);
        ColTable<Revenue> above = revenue.query().materialize();
        Tables.drop(revenue);
        Tables.drop(revenue);
        payments.insert(payment(1, 1, "1"));

        assertRefused(ErrorCode.INVALID_QUERY, revenue::size);
        assertRefused(ErrorCode.INVALID_QUERY, above::size);
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> Tables.drop(payments));
        assertThat(TableAccess.of(stores).writer().dependents()).isEmpty();
    }

    @Test
    void groupsThatHaveGoneLeaveNothingBehind() {
        ColTable<Row> view = readings.query()
                .groupBy("whole")
                .aggregate(Aggregate.countDistinct("real"))
                .materialize();
        long most = 0;
        for (int i = 0; i < 20_000; i++) {
            readings.upsert(new Reading(i % 10, true, i, i));
            most = i < 5000 ? Math.max(most, costsOf(view).stateBytes()) : most;
        }
        assertThat(view.size()).isEqualTo(10);
        assertThat(costsOf(view).stateBytes()).isLessThanOrEqualTo(most);
    }

    @Test
    void sourcesWrittenFromTwoThreadsShareEachMomentWithTheirViews() {
        ColTable<Revenue> revenue = byStore().materialize(Revenue.class);
        ColTable<Row> joined = stores.query()
                .select(
                        col("id"),
                        lookup(List.of(col("city"), lookup(col("id"), payments, col("day"))), revenue, col("count"))
                                .as("n"))
                .materialize();
        CompletableFuture<?> writers = CompletableFuture.allOf(
                repeat(i -> payments.upsert(payment(i % 50, i % 7, "1"))),
                repeat(i -> stores.upsert(new Branch(i % 7, "city " + i % 3))));
        do {
            Tables.Snapshot now = Tables.snapshot(payments, stores, revenue, joined);
            Map<Object, Long> counts = new HashMap<>();
            now.of(revenue).query().forEach(row -> counts.put(row.store(), row.count()));
            assertThat(counts)
                    .isEqualTo(new HashMap<>(
                            now.of(payments).query().countBy(lookup(col("storeId"), stores, col("city")))));
            assertThat(now.of(joined).size()).isEqualTo(now.of(stores).size());
        } while (!writers.isDone());
        writers.join();
    }

    private static CompletableFuture<?> repeat(IntConsumer write) {
        return CompletableFuture.runAsync(
                () -> IntStream.range(0, 1500).forEach(write), task -> new Thread(task).start());
    }

    @Test
    void viewsWaitAtTheLastMomentThatTheirSourcesShare() {
        ColTable<Revenue> revenue = byStore().materialize(Revenue.class);
        ColTable<Row> counts = payments.query().groupBy("storeId").materialize();
        ColTable<Row> both = stores.query()
                .select(col("id"), lookup(col("id"), counts, col("count")).as("n"))
                .materialize();
        ManualExecutor executor = new ManualExecutor();
        List<Integer> watched = new ArrayList<>();
        payments.where(lookup(col("storeId"), stores, col("city")).isNotNull())
                .watch(executor, changes -> watched.add(changes.size()));
        stores.insert(new Branch(1, "Oslo"));
        payments.insert(payment(1, 1, "1.00"));
        Lockstep database = new Lockstep();
        comeInStep(database);
        List<Revenue> shared = revenue.query().list();

        Lockstep.leave(TableAccess.of(stores).writer().publisher());
        payments.insert(payment(2, 1, "2.00"));
        stores.replaceAll(List.of(new Branch(1, "Rome")));
        payments.insert(payment(3, 1, "3.00"));

        assertThat(revenue.query().list()).isEqualTo(shared).isEqualTo(byStore().list(Revenue.class));
        assertThat(costsOf(revenue).isBehind()).isTrue();
        assertThat(counts.query().distinct("count")).containsExactly(3L);
        assertThat(both.query().distinct("n")).containsExactly(1L);
        assertThat(byStore().materialize(Revenue.class).query().list()).isEqualTo(shared);
        assertThat(Tables.snapshot(revenue, payments).of(payments).size()).isEqualTo(1);
        assertThat(Tables.snapshot(counts, stores).of(counts).query().distinct("count"))
                .containsExactly(1L);
        assertThat(Tables.snapshot(counts, payments).of(counts).query().distinct("count"))
                .containsExactly(3L);
        executor.runAll();
        assertThat(watched).containsExactly(0, 1);

        comeInStep(database);
        executor.runAll();
        assertThat(revenue.query().list()).containsExactly(new Revenue("Rome", DAY, 3, new BigDecimal("6.00")));
        assertThat(both.query().distinct("n")).containsExactly(3L);
        assertThat(costsOf(revenue).isBehind()).isFalse();
        assertThat(watched).containsExactly(0, 1, 3);
    }

    private void comeInStep(Lockstep database) {
        List<Writer<?>> tables = List.of(
                TableAccess.of(stores).writer(), TableAccess.of(payments).writer());
        database.advance(tables.stream().map(Writer::publisher).collect(Collectors.toSet()), () -> {});
        Cascade.realign(tables);
    }

    @Test
    void aCommitWakesOnlyTheWatchesOfItsValues() {
        ManualExecutor executor = new ManualExecutor();
        List<Subscription> watches = IntStream.range(0, 100)
                .mapToObj(store -> payments.where(col(Payment::day)
                                .eq(DAY)
                                .and(col(Payment::storeId).eq(store)))
                        .watch(executor, changes -> {}))
                .toList();
        executor.runAll();

        payments.insert(payment(1, 7, "1"));
        // The first watch had no reason to prefer either of its values.
        assertThat(executor.runAll()).isBetween(1, 2);

        watches.forEach(Subscription::close);
        assertThat(TableAccess.of(payments).writer().dependents()).isEmpty();
    }
}
