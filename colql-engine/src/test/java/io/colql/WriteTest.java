package io.colql;

import static io.colql.Columns.col;
import static io.colql.Fixtures.cell;
import static io.colql.Fixtures.ids;
import static io.colql.Fixtures.once;
import static io.colql.Fixtures.tableOf;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.Fixtures.Order;
import io.colql.Fixtures.Status;
import io.colql.internal.table.Invariants;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class WriteTest {
    private static final NumberColumn<Order, Long, Long> ID = col(Order::id);

    private final ColTable<Order> orders = Fixtures.orders();

    @AfterEach
    void theTableIsSound() {
        Invariants.check(orders);
    }

    private void assertUnchanged() {
        assertThat(orders.query().list()).isEqualTo(Fixtures.ORDERS);
    }

    @Test
    void anUpdateKeepsTheRowsPlace() {
        Query<Order> paid = orders.where(col(Order::status).eq(Status.PAID));

        assertThat(paid.update(col(Order::amount).to(9), col(Order::country).to(null)))
                .isEqualTo(3);
        assertThat(paid.update(order -> order.withAmount(order.amount() + order.id())))
                .isEqualTo(3);
        assertThat(paid.update(Map.of("status", "SHIPPED", "rating", 2L))).isEqualTo(3);
        assertThat(paid.update(col("rating").to(0))).isZero();

        assertThat(ids(orders.query())).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
        assertThat(orders.findBy(ID, 3L)).contains(new Order(3, 10, 12, Status.SHIPPED, null, 2));
    }

    @Test
    void mappingAColumnReplacesEachValueAndLeavesNullsAlone() {
        long changed = orders.where(ID.lte(4))
                .update(
                        ID.map(id -> 5 - id),
                        col(Order::amount).map(amount -> amount * 2),
                        col(Order::country).map(country -> country.toLowerCase(Locale.ROOT) + "!"),
                        col("rating").map(rating -> rating.equals(3) ? null : (int) rating + 1L),
                        col(Order::status).to(Status.NEW));
        orders.updateBy(ID, 6L, col(Order::status).map(status -> status == Status.NEW ? Status.PAID : status));

        assertThat(changed).isEqualTo(4);
        assertThat(orders.query().list())
                .containsExactly(
                        new Order(4, 10, 1400, Status.NEW, "de!", 6),
                        new Order(3, 20, 100, Status.NEW, "fr!", null),
                        new Order(2, 10, 1000, Status.NEW, "de!", null),
                        new Order(1, 30, 1400, Status.NEW, null, 6),
                        new Order(5, 20, 120.5, Status.PAID, "FR", null),
                        new Order(6, 20, 0, Status.PAID, "FR", 1));
        assertThat(ids(orders.where(col(Order::amount).gte(1000)))).containsExactly(4L, 2L, 1L);
    }

    @Test
    void aMappingThatFailsAtAnyRowChangesNothing() {
        Query<Order> all = orders.query();
        NumberColumn<Order, Double, Double> amount = col(Order::amount);

        assertRefused(ErrorCode.OUT_OF_RANGE, () -> all.update(amount.map(old -> 1 / old)));
        assertRefused(ErrorCode.NULL_VALUE, () -> all.update(amount.map(old -> old > 0 ? 1.0 : null)));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.update(col("amount").map(String::valueOf)));
        assertRefused(ErrorCode.DUPLICATE_KEY, () -> all.update(ID.map(id -> id / 2)));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> all.update(amount.to(1), amount.map(old -> old)));
        assertRefused(ErrorCode.REENTRANT_WRITE, () -> all.update(ID.map(id -> all.delete())));
        assertThatThrownBy(() -> all.update(amount.map(old -> old - 1))).hasMessage("negative amount");
        assertThatThrownBy(() -> all.update(ID.map(id -> 60 / (6 - id)))).isInstanceOf(ArithmeticException.class);
        assertUnchanged();
    }

    @Test
    @Tag("edges")
    void mappingReadsScatteredAndNeighbouringRowsAlike() {
        orders.replaceAll(LongStream.range(0, 10_000)
                .mapToObj(id -> Order.of(id).withAmount((double) id))
                .toList());

        orders.query()
                .filter(order -> order.id() < 5_000 || order.id() % 700 == 0)
                .update(col(Order::amount).map(amount -> amount + 0.5));

        assertThat(orders.query().stream().map(Order::amount))
                .isEqualTo(LongStream.range(0, 10_000)
                        .mapToObj(id -> id + (id < 5_000 || id % 700 == 0 ? 0.5 : 0))
                        .toList());
    }

    @Test
    void updatesAndDeletesActOnTheWindow() {
        Query<Order> second =
                orders.query().orderBy(col(Order::amount).desc()).offset(1).limit(2);

        assertThat(second.update(col(Order::rating).to(0))).isEqualTo(2);
        assertThat(ids(orders.where(col(Order::rating).eq(0)))).containsExactly(3L, 4L);
        assertThat(second.delete()).isEqualTo(2);
        assertThat(orders.query().filter(order -> order.id() == 6).delete()).isEqualTo(1);
        assertThat(ids(orders.query())).containsExactly(1L, 2L, 5L);
        assertThat(orders.size()).isEqualTo(3);
    }

    @Test
    void byKeyOperationsTakeTypedAndNamedColumns() {
        assertThat(orders.updateBy(ID, 1L, col(Order::amount).to(1))).isEqualTo(1);
        assertThat(orders.updateBy("id", 2, col("amount").to(2))).isEqualTo(1);
        assertThat(orders.updateBy(ID, 3L, Map.of("amount", 3))).isEqualTo(1);
        assertThat(orders.updateBy("id", 4, Map.of("amount", 4))).isEqualTo(1);
        assertThat(orders.updateBy(ID, 5L, order -> order.withAmount(5))).isEqualTo(1);
        assertThat(orders.updateBy("id", 6, order -> order.withAmount(6))).isEqualTo(1);
        assertThat(orders.query().distinct(col(Order::amount))).containsExactly(1.0, 2.0, 3.0, 4.0, 5.0, 6.0);

        assertThat(orders.deleteBy(ID, 1L)).isEqualTo(1);
        assertThat(orders.deleteBy("id", 1)).isZero();
        assertThat(orders.updateBy(ID, 1L, Map.of("amount", 3))).isZero();
        assertThat(orders.findBy("id", 1)).isEmpty();
    }

    @Test
    void byKeyOperationsNeedAUniqueIndex() {
        assertThat(orders.dropUniqueIndex(ID)).isTrue();
        assertThat(orders.dropUniqueIndex("id")).isFalse();

        assertRefused(ErrorCode.UNIQUE_INDEX_REQUIRED, () -> orders.findBy(ID, 1L))
                .hasMessageContainingAll("orders", "id");
        assertRefused(ErrorCode.UNIQUE_INDEX_REQUIRED, () -> orders.updateBy("customerId", 30, Map.of("amount", 1)));
        assertRefused(ErrorCode.UNIQUE_INDEX_REQUIRED, () -> orders.deleteBy(ID, 1L));
        assertRefused(ErrorCode.UNIQUE_INDEX_REQUIRED, () -> orders.upsert(Order.of(1)));
        assertRefused(ErrorCode.UNIQUE_INDEX_REQUIRED, () -> orders.upsertBy(ID, Order.of(1), (old, row) -> row));
        assertUnchanged();
    }

    @Test
    void theLastUpsertOfAKeyWins() {
        List<Order> batch = List.of(
                Order.of(8),
                Order.of(2),
                Order.of(7),
                Order.of(8).withAmount(8),
                Order.of(2).withAmount(2));

        assertThat(orders.upsertMany(batch)).isEqualTo(5);

        assertThat(ids(orders.query())).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 8L, 7L);
        assertThat(orders.findBy(ID, 2L)).contains(Order.of(2).withAmount(2));
        assertThat(orders.findBy(ID, 8L)).contains(Order.of(8).withAmount(8));
    }

    @Test
    void upsertByMergesWithTheHolder() {
        Order merged = orders.upsertBy(ID, Order.of(2), (old, row) -> old.withAmount(old.amount() + row.amount()));
        Order added = orders.upsertBy("id", Order.of(7), (old, row) -> {
            throw new AssertionError("nothing to merge with");
        });

        assertThat(merged).isEqualTo(Fixtures.ORDERS.get(1).withAmount(51));
        assertThat(orders.where(ID.in(List.of(2, 7))).list()).containsExactly(merged, added);
        assertRefused(ErrorCode.DUPLICATE_KEY, () -> orders.upsertBy(ID, Order.of(2), (old, row) -> old.withId(3)));
    }

    @Test
    void upsertByReturnsTheRowAsStored() {
        ColTable<Row> prices = tableOf("decimal(2)");
        prices.createUniqueIndex("v");

        assertThat(prices.upsertBy("v", cell(7.5), (old, row) -> row)).isEqualTo(cell(new BigDecimal("7.50")));
    }

    record User(@UniqueIndex int id, @UniqueIndex String email) {}

    @Test
    void everyUniqueIndexHoldsAndAllowsManyNulls() {
        ColTable<User> users = ColTable.of(User.class);
        users.insertMany(List.of(new User(1, null), new User(2, null), new User(3, "a")));

        assertRefused(ErrorCode.UNIQUE_INDEX_REQUIRED, () -> users.upsert(new User(1, "b")))
                .hasMessageContaining("upsertBy");
        assertRefused(ErrorCode.DUPLICATE_KEY, () -> users.upsertBy("id", new User(1, "a"), (old, row) -> row))
                .hasMessageContaining("email");
        assertRefused(
                ErrorCode.DUPLICATE_KEY,
                () -> users.query().limit(2).update(col(User::email).to("b")));
        users.upsertBy("email", new User(4, null), (old, row) -> old);
        assertThat(users.where(col(User::email).isNull()).distinct("id")).containsExactly(1, 2, 4);
    }

    @Test
    void uniquenessIsJudgedAtTheEndOfAStatement() {
        assertThat(orders.query().update(order -> order.withId(order.id() + 1))).isEqualTo(6);
        assertThat(orders.findBy(ID, 1L)).isEmpty();
        assertThat(orders.findBy(ID, 2L)).contains(Fixtures.ORDERS.get(0).withId(2));

        orders.query().update(order -> order.withId(order.id() - 1));
        assertRefused(ErrorCode.DUPLICATE_KEY, () -> orders.updateBy(ID, 1L, ID.to(6)))
                .hasMessageContainingAll("orders", "id", "6");
        assertUnchanged();
    }

    @Test
    void aDeletedKeyIsFreeAndComesBackAtTheEnd() {
        orders.deleteBy(ID, 1L);
        orders.insert(Order.of(1));

        assertThat(ids(orders.query())).containsExactly(2L, 3L, 4L, 5L, 6L, 1L);
    }

    @Test
    void aUniqueIndexIsNotCreatedOverDuplicates() {
        assertRefused(ErrorCode.DUPLICATE_KEY, () -> orders.createUniqueIndex(col(Order::customerId)));

        assertThat(orders.diagnostics().index("unique:customerId")).isEmpty();
    }

    @Test
    void aBadUpdateChangesNothing() {
        Query<Order> all = orders.query();

        assertThatThrownBy(() -> all.update(col(Order::amount).to(-1)))
                .isExactlyInstanceOf(IllegalArgumentException.class)
                .hasMessage("negative amount");
        assertRefused(
                ErrorCode.NULL_VALUE,
                () -> all.update(col(Order::rating).to(1), col(Order::amount).to(null)));
        assertRefused(
                ErrorCode.TYPE_MISMATCH, () -> all.update(col(Order::rating).to(1.5)));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> all.update(Map.of("nothing", 1)));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> orders.updateBy(ID, 99L, Map.of("nothing", 1)));
        assertRefused(ErrorCode.NULL_VALUE, () -> all.update(order -> order.id() < 6 ? order.withAmount(1) : null));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> all.update(Map.of()));
        assertRefused(
                ErrorCode.INVALID_ARGUMENT,
                () -> all.update(col("rating").to(1), col(Order::rating).to(2)));
        assertUnchanged();
    }

    record Code(@UniqueIndex String text) {
        Code {
            text = text.strip();
        }
    }

    @Test
    void anUpdateStoresWhatTheConstructorMakesOfIt() {
        ColTable<Code> codes = ColTable.of(Code.class);
        codes.insert(new Code("a"));

        codes.query().update(col(Code::text).to(" b "));

        assertThat(codes.findBy(col(Code::text), "b")).contains(new Code("b"));
    }

    @Test
    void replaceAllKeepsTheIndexesAndBuildsThem() {
        assertThat(orders.replaceAll(List.of(Order.of(9), Order.of(1)))).isEqualTo(2);

        assertThat(ids(orders.query())).containsExactly(9L, 1L);
        assertThat(orders.diagnostics().indexes()).hasSize(3).allMatch(index -> index.state() == IndexState.FRESH);

        orders.clear();
        assertThat(orders.size()).isZero();
        assertRefused(ErrorCode.DUPLICATE_KEY, () -> orders.insertMany(List.of(Order.of(1), Order.of(1))));
    }

    @Test
    void replaceAllShowsTheOldRowsUntilItSucceeds() {
        Stream<Order> repeated = Stream.of(7L, 8L, 7L).map(id -> {
            assertUnchanged();
            return Order.of(id);
        });

        assertRefused(ErrorCode.DUPLICATE_KEY, () -> orders.replaceAll(once(repeated)));
        assertUnchanged();
    }

    @Test
    void aTableCanBeFilledFromItsOwnQuery() {
        assertThat(orders.insertMany(() -> orders.query().stream()
                        .map(order -> order.withId(order.id() + 6))
                        .iterator()))
                .isEqualTo(6);
        assertThat(orders.replaceAll(orders.where(ID.gt(10)))).isEqualTo(2);
        assertThat(ids(orders.query())).containsExactly(11L, 12L);
    }

    @Test
    void aWriteFromInsideAWriteIsRefused() {
        UnaryOperator<Order> meddling = order -> {
            orders.insert(Order.of(99));
            return order;
        };
        Iterable<Order> meddlingRows =
                () -> Stream.of(Order.of(7)).map(meddling).iterator();

        assertRefused(ErrorCode.REENTRANT_WRITE, () -> orders.query().update(meddling));
        assertRefused(ErrorCode.REENTRANT_WRITE, () -> orders.insertMany(meddlingRows));
        assertRefused(ErrorCode.REENTRANT_WRITE, () -> orders.replaceAll(meddlingRows));
        assertRefused(
                ErrorCode.REENTRANT_WRITE, () -> orders.upsertBy(ID, Order.of(1), (old, row) -> meddling.apply(row)));
        assertRefused(
                ErrorCode.REENTRANT_WRITE,
                () -> orders.query()
                        .filter(order -> meddling.apply(order) != null)
                        .delete());
        assertUnchanged();
    }

    @Test
    @Tag("edges")
    void deletesGiveMemoryBack() {
        orders.insertMany(LongStream.range(7, 50_000).mapToObj(Order::of).toList());
        long full = orders.diagnostics().dataBytes();

        assertThat(orders.query().filter(order -> order.id() % 10 != 0).delete())
                .isEqualTo(45_000);

        assertThat(orders.diagnostics().dataBytes()).isLessThan(full / 3);
        assertThat(ids(orders.query().limit(2))).containsExactly(10L, 20L);
        assertThat(orders.findBy(ID, 49_990L)).contains(Order.of(49_990));
    }
}
