package io.colql.internal.snapshot;

import static io.colql.Columns.col;
import static io.colql.internal.snapshot.Samples.bytesOf;
import static io.colql.internal.snapshot.Samples.refusal;
import static io.colql.internal.snapshot.Samples.restored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.IndexDiagnostics;
import io.colql.IndexState;
import io.colql.Row;
import io.colql.Schema;
import io.colql.SortedIndex;
import io.colql.UniqueIndex;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("edges")
class RestoreTest {
    enum Status {
        NEW,
        PAID
    }

    enum LaterStatus {
        PAID,
        HELD,
        NEW
    }

    record Order(long id, Status status, String country) {}

    record Reworked(
            String country,
            LocalDate due,
            LaterStatus status,
            @UniqueIndex @SortedIndex Long id) {}

    record Tidied(long id, Status status, String country, String note) {
        Tidied {
            if (id < 0) {
                throw new IllegalArgumentException("negative id");
            }
            country = country.toUpperCase(Locale.ROOT);
            note = note == null && id % 2 == 0 ? "even" : note;
        }
    }

    private static final List<Order> ORDERS = IntStream.range(0, 4200)
            .mapToObj(id -> new Order(id, id % 3 == 2 ? null : Status.values()[id % 3], "c" + id % 7))
            .toList();

    private static byte[] snapshotOf(List<Order> orders) {
        ColTable<Order> table = ColTable.of(Order.class);
        table.insertMany(orders);
        return bytesOf(table);
    }

    private static ColTable<Row> table(String columns) {
        Schema.Builder schema = Schema.builder();
        for (String column : columns.split(" ", -1)) {
            schema.column(column.substring(0, 1), column.substring(2));
        }
        return ColTable.builder(schema.build()).name("things").build();
    }

    @Test
    void componentsAndConstantsMayBeAddedAndReordered() {
        ColTable<Reworked> table = ColTable.of(Reworked.class);
        table.insert(new Reworked("replaced", null, LaterStatus.HELD, -1L));

        restored(table, snapshotOf(ORDERS));

        assertThat(table.query().list())
                .isEqualTo(ORDERS.stream()
                        .map(order -> new Reworked(
                                order.country(),
                                null,
                                order.status() == null
                                        ? null
                                        : LaterStatus.valueOf(order.status().name()),
                                order.id()))
                        .toList());
        assertThat(table.diagnostics().indexes())
                .extracting(IndexDiagnostics::state)
                .containsExactly(IndexState.FRESH, IndexState.FRESH);
        assertThat(table.where(col(Reworked::status).eq(LaterStatus.NEW)).count())
                .isEqualTo(1400);
    }

    @Test
    void rowsAreStoredAsTheConstructorLeavesThem() {
        ColTable<Tidied> table = restored(ColTable.of(Tidied.class), snapshotOf(ORDERS));

        assertThat(table.where(col(Tidied::country).eq("C3")).count()).isEqualTo(600);
        assertThat(table.where(col(Tidied::note).eq("even")).count()).isEqualTo(2100);
        assertThat(table.where(col(Tidied::note).isNull()).count()).isEqualTo(2100);
    }

    @Test
    void aRowThatTheConstructorOrAUniqueIndexRefusesFailsTheRestore() {
        Order bad = new Order(-1, Status.NEW, "de");
        byte[] snapshot = snapshotOf(List.of(ORDERS.get(0), bad, bad));
        ColTable<Tidied> checked = restored(ColTable.of(Tidied.class), snapshotOf(ORDERS.subList(0, 2)));
        ColTable<Reworked> unique = restored(ColTable.of(Reworked.class), snapshotOf(ORDERS.subList(0, 2)));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> restored(checked, snapshot))
                .withMessage("negative id");
        refusal(ErrorCode.DUPLICATE_KEY, () -> restored(unique, snapshot));

        assertThat(checked.query().list()).extracting(Tidied::id).containsExactly(0L, 1L);
        assertThat(unique.query().list()).extracting(Reworked::id).containsExactly(0L, 1L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:int8 b:int8       | a:int8            | b | the snapshot has this column, but the table has only a
            a:int8              | a:int8 b:int8     | b | the snapshot lacks this column, and it is not nullable
            a:int8 b:int32      | a:int8 b:int64    | b | expected type int64, but the snapshot has int32
            a:decimal(2)        | a:decimal(3)      | a | expected type decimal(3), but the snapshot has decimal(2)
            a:timestamp         | a:timestamp(6)    | a | expected type timestamp(6), but the snapshot has timestamp
            a:string?           | a:string          | a | is not nullable, but the snapshot's column is
            a:dictionary(x,y,z) | a:dictionary(z,x) | a | lacks values that the snapshot's dictionary has: y
            """)
    void anyOtherDifferenceNamesTheColumn(String saved, String wanted, String column, String detail) {
        ColqlException failure =
                refusal(ErrorCode.SCHEMA_MISMATCH, () -> restored(table(wanted), bytesOf(table(saved))));

        assertThat(List.of(failure.table(), failure.column(), failure.detail()))
                .containsExactly("things", column, detail);
    }

    @Test
    void aRestoreInsideAWriteIsRefused() {
        ColTable<Order> table = ColTable.of(Order.class);

        refusal(ErrorCode.REENTRANT_WRITE, () -> table.write(tx -> restored(table, snapshotOf(List.of()))));
    }
}
