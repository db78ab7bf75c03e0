package io.colql;

import static io.colql.Fixtures.cell;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.colql.Fixtures.Status;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RowTest {
    private final Row row = Row.of(Map.of("n", 7L, "text", "x", "flag", true)).with("none", null);

    @Test
    void isAReadOnlyCopyOfAMap() {
        Map<String, Object> source = new HashMap<>(Map.of("a", 1));
        Row copy = Row.of(source);
        source.put("a", 2);

        assertThat(copy).isEqualTo(Map.of("a", 1)).hasSameHashCodeAs(Map.of("a", 1));
        assertThat(copy.with("a", 3).with("b", 4)).containsExactly(entry("a", 3), entry("b", 4));
        assertThatThrownBy(() -> copy.put("a", 5)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> copy.remove("a")).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(copy::clear).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> copy.entrySet().iterator().next().setValue(5))
                .isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void getFollowsMapWhileTypedGettersRefuseAnUnknownName() {
        assertThat(row.get("nothing")).isNull();
        assertThat(row.get(null)).isNull();
        assertThat(row.containsKey("none")).isTrue();
        assertThat(row.containsKey("nothing")).isFalse();
        assertRefused(ErrorCode.INVALID_COLUMN, () -> row.getString("txet")).hasMessageContaining("text");
        assertRefused(ErrorCode.INVALID_COLUMN, () -> row.isNull("nothing"));
    }

    @Test
    void typedGettersReturnWhatFits() {
        assertThat(row.getInt("n")).isEqualTo(7);
        assertThat(row.getLong("n")).isEqualTo(7);
        assertThat(row.getDouble("n")).isEqualTo(7);
        assertThat(row.getBoolean("flag")).isTrue();
        assertThat(row.get("text", String.class)).isEqualTo("x");
        assertThat(row.getString("none")).isNull();
        assertThat(row.isNull("none")).isTrue();
        assertThat(cell(Status.PAID).getString("v")).isEqualTo("PAID");
        assertThat(cell(BigDecimal.TEN).getDecimal("v")).isEqualTo(BigDecimal.TEN);
        assertThat(cell(LocalDate.EPOCH).getDate("v")).isEqualTo(LocalDate.EPOCH);
        assertThat(cell(LocalDateTime.MIN).getDateTime("v")).isEqualTo(LocalDateTime.MIN);
        assertThat(cell(Instant.EPOCH).getInstant("v")).isEqualTo(Instant.EPOCH);
        assertThat(cell(new UUID(1, 2)).getUuid("v")).isEqualTo(new UUID(1, 2));
    }

    @Test
    void typedGettersRefuseWhatDoesNot() {
        assertRefused(ErrorCode.NULL_VALUE, () -> row.getInt("none"));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> row.getDouble("text"));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> row.getString("n"));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> row.getBoolean("n"));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> cell(1.5).getLong("v"));
        assertRefused(ErrorCode.OUT_OF_RANGE, () -> cell(1L << 40).getInt("v"));
    }

    @Test
    void aTableTakesAMissingNameAsNullAndRefusesAnExtraOne() {
        ColTable<Row> table = ColTable.builder(Schema.builder()
                        .column("note", "string?")
                        .column("id", "int32")
                        .build())
                .build();
        table.insert(Row.of(Map.of("id", 1)));

        assertThat(table.rowType()).isEqualTo(Row.class);
        assertThat(table.query().first().orElseThrow()).containsExactly(entry("note", null), entry("id", 1));
        assertRefused(ErrorCode.NULL_VALUE, () -> table.insert(Row.of(Map.of("note", "x"))));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> table.insert(Row.of(Map.of("id", 2, "nots", "x"))))
                .hasMessageContainingAll("nots", "note");
        assertRefused(ErrorCode.INVALID_COLUMN, () -> table.query().update(old -> old.with("extra", null)));
    }

    @Test
    void rowsOfOneTableBindToAnotherByName() {
        ColTable<Row> from = ColTable.builder(Schema.builder()
                        .column("a", "int32")
                        .column("b", "int32")
                        .build())
                .build();
        ColTable<Row> to = ColTable.builder(Schema.builder()
                        .column("b", "int64")
                        .column("a", "int8")
                        .build())
                .build();
        from.insert(Row.of(Map.of("a", 1, "b", 2)));

        to.insertMany(from.query());

        assertThat(to.query().list()).containsExactly(Row.of(Map.of("a", (byte) 1, "b", 2L)));
    }
}
