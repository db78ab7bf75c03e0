package io.colql;

import static io.colql.Columns.col;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.Fixtures.Order;
import io.colql.Fixtures.Status;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** How a record class becomes a table, and its accessors columns. */
class RecordsTest {
    private record Everything(
            byte b,
            short s,
            int i,
            long l,
            float f,
            double d,
            boolean flag,
            Byte boxedB,
            Short boxedS,
            Integer boxedI,
            Long boxedL,
            Float boxedF,
            Double boxedD,
            Boolean boxedFlag,
            String text,
            Status status,
            LocalDate date,
            LocalDateTime time,
            Instant instant,
            UUID uuid,
            @ColqlType("decimal(2)?") BigDecimal price) {}

    private static final Everything FULL = new Everything(
            (byte) -1,
            (short) -2,
            -3,
            Long.MIN_VALUE,
            0.7f,
            0.1,
            true,
            (byte) 1,
            (short) 2,
            3,
            Long.MAX_VALUE,
            -0.7f,
            -0.1,
            false,
            "x",
            Status.SHIPPED,
            LocalDate.EPOCH,
            LocalDateTime.of(2024, 1, 2, 3, 4, 5, 6),
            Instant.ofEpochSecond(-1, 1),
            new UUID(-1, 1),
            new BigDecimal("7.50"));
    private static final Everything BARE = new Everything(
            (byte) 0, (short) 0, 0, 0, 0, 0, false, null, null, null, null, null, null, null, null, null, null, null,
            null, null, null);

    private static ColTable<Everything> everything() {
        ColTable<Everything> table = ColTable.of(Everything.class);
        table.insertMany(List.of(FULL, BARE));
        return table;
    }

    @Test
    void referenceTypesAreNullableAndPrimitivesAreNot() {
        ColTable<Everything> table = everything();

        assertThat(table.name()).isEqualTo("everything");
        assertThat(table.rowType()).isEqualTo(Everything.class);
        assertThat(table.schema().columns().values())
                .hasToString("[int8, int16, int32, int64, float32, float64, boolean, int8?, int16?, int32?, int64?, "
                        + "float32?, float64?, boolean?, string?, dictionary(NEW,PAID,SHIPPED)?, date?, datetime?, "
                        + "timestamp?, uuid?, decimal(2)?]");
        assertThat(table.query().list()).containsExactly(FULL, BARE);
    }

    @Test
    void everyKindOfAccessorIsAColumn() {
        ColTable<Everything> table = everything();
        List<Condition<Everything>> conditions = List.of(
                col(Everything::b).eq(-1),
                col(Everything::s).lt(0),
                col(Everything::i).ne(0),
                col(Everything::l).lte(Long.MIN_VALUE),
                col(Everything::f).eq(0.7),
                col(Everything::d).gt(0),
                col(Everything::flag).eq(true),
                col(Everything::boxedB).isNotNull(),
                col(Everything::boxedS).between(1, 3),
                col(Everything::boxedI).in(List.of(3L)),
                col(Everything::boxedL).notIn(Set.of(0)),
                col(Everything::boxedF).lt(0),
                col(Everything::boxedD).gte(-1),
                col(Everything::boxedFlag).ne(true),
                col(Everything::text).gte("x"),
                col(Everything::status).gt(Status.NEW),
                col(Everything::date).lte(LocalDate.EPOCH),
                col(Everything::time).between(LocalDateTime.MIN, LocalDateTime.MAX),
                col(Everything::instant).lt(Instant.EPOCH),
                col(Everything::uuid).in(Set.of(new UUID(-1, 1))),
                col(Everything::price).eq(7.5));

        assertThat(conditions)
                .allSatisfy(
                        condition -> assertThat(table.where(condition).list()).containsExactly(FULL));
    }

    @Test
    void aSumHasTheTypeOfItsColumn() {
        Query<Everything> all = everything().query();

        assertThat(all.sum(col(Everything::b))).isEqualTo(Long.valueOf(-1));
        assertThat(all.sum(col(Everything::f))).isEqualTo(Double.valueOf(0.7f));
        assertThat(all.sum(col(Everything::price))).isEqualTo(new BigDecimal("7.50"));
        assertThat(all.min(col(Everything::s))).contains((short) -2);
    }

    record Stated(
            @ColqlType("uint8") int age,
            @ColqlType("string") String name,
            @ColqlType("dictionary(s,m,l)") String size,
            @ColqlType("dictionary") Status status,
            @ColqlType("timestamp(6)?") Instant seen) {}

    @Test
    void aStatedTypeIsEnforced() {
        ColTable<Stated> table = ColTable.of(Stated.class);
        table.insert(new Stated(255, "a", "m", Status.NEW, Instant.ofEpochSecond(0, 1999)));

        assertThat(table.query().list())
                .containsExactly(new Stated(255, "a", "m", Status.NEW, Instant.ofEpochSecond(0, 1000)));
        assertThat(table.where(col(Stated::size).lt("l").and(col(Stated::size).startsWith("m")))
                        .count())
                .isEqualTo(1);
        assertRefused(ErrorCode.OUT_OF_RANGE, () -> table.insert(new Stated(256, "a", "m", Status.NEW, null)))
                .hasMessageContainingAll("stated", "age", "255", "256");
        assertRefused(ErrorCode.NULL_VALUE, () -> table.insert(new Stated(1, null, "m", Status.NEW, null)));
        assertRefused(ErrorCode.NULL_VALUE, () -> table.insert(new Stated(1, "a", "m", null, null)));
        assertRefused(ErrorCode.UNKNOWN_VALUE, () -> table.insert(new Stated(1, "a", "xl", Status.NEW, null)));
    }

    record Slot(
            @UniqueIndex int id,
            @ColqlType("timestamp(6)") Instant start,
            @ColqlType("timestamp(6)?") Instant end) {
        Slot {
            if (end != null && !start.isBefore(end)) {
                throw new IllegalArgumentException("empty slot");
            }
        }
    }

    @Test
    void aRowThatCouldNotBeReadBackOnceCutToMicrosecondsIsRefused() {
        ColTable<Slot> slots = ColTable.of(Slot.class);
        Slot brief = new Slot(2, Instant.EPOCH, Instant.ofEpochSecond(0, 999));
        slots.insert(new Slot(1, Instant.ofEpochSecond(0, 1999), null));
        List<Runnable> writes = List.of(
                () -> slots.insert(brief),
                () -> slots.upsert(brief),
                () -> slots.replaceAll(List.of(brief)),
                () -> slots.query().update(slot -> brief),
                () -> slots.query().update(col(Slot::end).to(Instant.ofEpochSecond(0, 1999))));

        writes.forEach(write -> assertThatThrownBy(write::run).hasMessage("empty slot"));
        assertThat(slots.query().list()).containsExactly(new Slot(1, Instant.ofEpochSecond(0, 1000), null));
    }

    enum Shape {
        ROUND {
            @Override
            public String toString() {
                return "o";
            }
        },
        SQUARE
    }

    record Shaped(Shape shape) {}

    @Test
    void anEnumConstantMayHaveABody() {
        ColTable<Shaped> table = ColTable.of(Shaped.class);
        table.insertMany(List.of(new Shaped(Shape.SQUARE), new Shaped(Shape.ROUND)));

        assertThat(table.where(col(Shaped::shape).eq(Shape.ROUND)).list()).containsExactly(new Shaped(Shape.ROUND));
        assertThat(table.where(col("shape").eq("ROUND")).count()).isEqualTo(1);
    }

    record Tagged(Map<String, String> tags) {}

    record Empty() {}

    record Unscaled(BigDecimal price) {}

    record Misstated(@ColqlType("string") int number) {}

    record NullablePrimitive(@ColqlType("int32?") int number) {}

    record TooWide(@ColqlType("uint32") int number) {}

    record SortedFlag(@SortedIndex boolean flag) {}

    @Test
    void aRecordThatCannotBeStoredSaysWhatWorks() {
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(Tagged.class))
                .hasMessageContainingAll("tags", "Map", "String", "Instant", "enum");
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(Unscaled.class))
                .hasMessageContainingAll("price", "@ColqlType", "decimal(");
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(Empty.class));
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(Record.class));
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(Misstated.class))
                .hasMessageContaining("number");
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(NullablePrimitive.class));
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(TooWide.class));
        assertRefused(ErrorCode.INVALID_INDEX, () -> ColTable.of(SortedFlag.class));
    }

    @Test
    void annotationsNameTheTableAndItsIndexes() {
        ColTable<Order> table = ColTable.builder(Order.class)
                .equalityIndex("country", "customerId")
                .build();

        assertThat(table.name()).isEqualTo("orders");
        assertThat(table.diagnostics().indexes())
                .extracting(IndexDiagnostics::name)
                .containsExactlyInAnyOrder("unique:id", "equality:customerId", "sorted:amount", "equality:country");
    }

    @Test
    void onlyAnAccessorNamesAColumn() {
        Columns.IntAccessor<Order> lambda = order -> order.customerId() + 1;
        Columns.TextAccessor<Order> otherMethod = Order::toString;
        Columns.IntAccessor<String> notARecord = String::length;
        Columns.LongAccessor<Order> implementation = new Columns.LongAccessor<>() {
            @Override
            public Long get(Order order) {
                return order.id();
            }
        };

        assertThat(col(Order::amount)).isEqualTo(col(Order::amount)).isNotEqualTo(col(Order::id));
        assertThat(col(Order::amount).name()).isEqualTo("amount");
        assertRefused(ErrorCode.INVALID_COLUMN, () -> col(lambda));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> col(otherMethod));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> col(notARecord));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> col(implementation));
    }

    record Cents(@ColqlType("decimal(4)") BigDecimal price) {
        Cents {
            if (price.scale() > 2) {
                throw new IllegalArgumentException("too fine");
            }
        }
    }

    @Test
    void aRowThatItsConstructorWouldRefuseAtTheColumnsScaleIsNeverStored() {
        ColTable<Cents> table = ColTable.of(Cents.class);
        assertThatThrownBy(() -> table.insert(new Cents(new BigDecimal("7.50"))))
                .hasMessage("too fine");
        assertThat(table.query().list()).isEmpty();
    }
}
