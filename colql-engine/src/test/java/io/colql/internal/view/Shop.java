package io.colql.internal.view;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.colql.ColTable;
import io.colql.ColqlType;
import io.colql.ExpireAfter;
import io.colql.PrimaryKey;
import io.colql.Tables;
import io.colql.internal.table.TableAccess;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Three related tables with few different values, and random writes to them. */
final class Shop {
    enum Kind {
        BOOK,
        FILM,
        GAME
    }

    record Region(@PrimaryKey String code, @Nullable String name, int tax) {}

    record Buyer(
            @PrimaryKey int id,
            @Nullable String region,
            @Nullable Integer friend,
            String name,
            boolean active) {}

    record Sale(
            @PrimaryKey long id,
            @Nullable Integer buyer,
            @Nullable Kind kind,
            @Nullable String note,
            @Nullable Long amount,
            @ColqlType("decimal(2)") BigDecimal price,
            @Nullable Double weight,
            @Nullable Set<String> tags,
            @ExpireAfter("1h") Instant at) {}

    static final int SALES = 400;
    private static final int BUYERS = 30;

    final ManualClock clock = new ManualClock();
    final ManualExecutor background = new ManualExecutor();
    final ColTable<Region> regions = table(Region.class);
    final ColTable<Buyer> buyers = table(Buyer.class);
    final ColTable<Sale> sales = table(Sale.class);
    long reloads;
    private final Random random;

    Shop(Random random) {
        this.random = random;
        regions.upsertMany(some(4, this::region));
        buyers.upsertMany(some(BUYERS, this::buyer));
        sales.upsertMany(some(random.nextInt(SALES), this::sale));
    }

    private <T extends Record> ColTable<T> table(Class<T> type) {
        return ColTable.builder(type).clock(clock).executor(background).build();
    }

    private <T> @Nullable T orNull(T value) {
        return random.nextInt(8) == 0 ? null : value;
    }

    private static <T> List<T> some(int count, Supplier<T> row) {
        return Stream.generate(row).limit(count).toList();
    }

    private Region region() {
        return new Region("r" + random.nextInt(5), orNull("land " + random.nextInt(3)), random.nextInt(3));
    }

    private Buyer buyer() {
        return new Buyer(
                random.nextInt(BUYERS),
                orNull("r" + random.nextInt(6)),
                orNull(random.nextInt(BUYERS)),
                "Name " + random.nextInt(12),
                random.nextBoolean());
    }

    private Sale sale() {
        return new Sale(
                random.nextInt(SALES),
                orNull(random.nextInt(BUYERS + 2)),
                orNull(Kind.values()[random.nextInt(3)]),
                orNull("note " + random.nextInt(random.nextBoolean() ? 4 : 100_000)),
                orNull(random.nextInt(40) - 10L),
                BigDecimal.valueOf(random.nextInt(500), 2),
                orNull(random.nextInt(64) / 4.0 - 2),
                orNull(new HashSet<>(some(random.nextInt(3), () -> "t" + random.nextInt(4)))),
                clock.instant().minusSeconds(random.nextInt(1800)));
    }

    /** Makes one random commit, or none. */
    void write() {
        switch (random.nextInt(20)) {
            case 0, 1, 2 -> sales.upsert(sale());
            case 3 -> sales.upsertMany(some(random.nextInt(random.nextBoolean() ? 20 : SALES), this::sale));
            case 4 -> sales.deleteByKey(sale().id());
            case 5 ->
                sales.where(col(Sale::amount).lt(random.nextInt(25) - 10L)).delete();
            case 6 ->
                sales.where(col(Sale::buyer).eq(random.nextInt(BUYERS)))
                        .update(col(Sale::amount).to(random.nextLong(40)));
            case 7, 8, 9 -> buyers.upsert(buyer());
            case 10 -> buyers.deleteByKey(buyer().id());
            case 11 -> regions.upsert(region());
            case 12 -> regions.deleteByKey(region().code());
            case 13 -> writeAll(false);
            case 14 -> assertThatIllegalStateException().isThrownBy(() -> writeAll(true));
            case 15 -> reload();
            case 16 -> {
                clock.advance(Duration.ofMinutes(random.nextInt(20)));
                Objects.requireNonNull(TableAccess.of(sales).expiry()).run();
                // The timer may have come first, and still be telling the watches.
                TableAccess.of(sales).writer().publisher().awaitUnlocked();
            }
            case 17 -> sales.query().update(sale -> withId(sale, SALES - 1 - sale.id()));
            case 18 ->
                sales.updateByKey(sale().id(), col(Sale::amount).to(random.nextInt(4) == 0 ? Long.MAX_VALUE : 1L));
            default -> sales.where(col(Sale::amount).gt(100L)).delete();
        }
        if (random.nextInt(3) == 0) {
            background.runAll();
        }
    }

    private static Sale withId(Sale old, long id) {
        return new Sale(
                id, old.buyer(), old.kind(), old.note(), old.amount(), old.price(), old.weight(), old.tags(), old.at());
    }

    private void writeAll(boolean fails) {
        Tables.write(List.of(sales, regions, buyers), tx -> {
            tx.of(buyers).deleteByKey(buyer().id());
            tx.of(buyers).upsertMany(some(3, this::buyer));
            tx.of(sales).deleteByKey(sale().id());
            tx.of(sales).upsertMany(some(5, this::sale));
            tx.of(regions).upsert(region());
            if (fails) {
                throw new IllegalStateException();
            }
        });
    }

    private void reload() {
        reloads++;
        if (random.nextBoolean()) {
            buyers.replaceAll(buyers.where(col(Buyer::id).ne(random.nextInt(BUYERS)))
                    .orderBy("name")
                    .list());
        } else {
            sales.replaceAll(sales.where(col(Sale::price).gt(BigDecimal.ONE))
                    .orderBy("price")
                    .list());
        }
    }
}
