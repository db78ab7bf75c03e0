package io.colql;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Term;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Encoding;
import io.colql.internal.type.Codec;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A new kind of operand is one class, and then works wherever a column does in a read. */
@Tag("edges")
class OperandSeamTest {
    record Reading(int id, Integer value, int lastDigit) {}

    /** A whole number's last digit. */
    private record LastDigit(Term of) implements Term {
        @Override
        public String name() {
            return "lastDigit(" + of.name() + ")";
        }

        @Override
        public Operand bind(Shape<?> shape) {
            return new Bound(name(), of.bind(shape));
        }

        record Bound(String name, Operand input) implements Operand {
            @Override
            public ColumnType type() {
                return input.type();
            }

            @Override
            public Codec codec() {
                return input.codec();
            }

            @Override
            public void addColumns(BitSet columns) {
                input.addColumns(columns);
            }

            @Override
            public CellSource open(Evaluator evaluator) {
                CellSource cells = evaluator.cellsOf(input);
                return new CellSource(Encoding.EXACT, null) {
                    @Override
                    public boolean isNull(int row) {
                        return cells.isNull(row);
                    }

                    @Override
                    public long cell(int row) {
                        return cells.cell(row) % 10;
                    }
                };
            }
        }
    }

    @Test
    void itFiltersOrdersGroupsAggregatesAndIsSelected() {
        SplittableRandom random = new SplittableRandom(1);
        ColTable<Reading> table = ColTable.of(Reading.class);
        table.insertMany(IntStream.range(0, 10_000)
                .mapToObj(id -> {
                    int value = random.nextInt(-999, 999);
                    return id % 7 == 0 ? new Reading(id, null, 99) : new Reading(id, value, value % 10);
                })
                .toList());
        table.where(col("id").between(100, 150)).delete();
        NamedColumn computed = new NamedColumn(new LastDigit(ColumnName.of("value")));
        NamedColumn stored = col("lastDigit");
        Query<Reading> known = table.where(stored.ne(99));

        assertThat(table.where(computed.between(-2, 3)).list())
                .isEqualTo(table.where(stored.between(-2, 3)).list())
                .isNotEmpty();
        assertThat(table.where(computed.isNull()).count())
                .isEqualTo(table.where(stored.eq(99)).count());
        assertThat(table.query().orderBy(computed).list())
                .isEqualTo(table.query().orderBy(stored).list());
        assertThat(table.query().top(5, computed)).isEqualTo(known.top(5, stored));
        assertThat(known.countBy(computed)).isEqualTo(known.countBy(stored));
        assertThat(table.query().sum(computed)).isEqualTo(known.sum(stored));
        assertThat(known.select(computed, stored).list())
                .allMatch(row -> row.get("lastDigit(value)").equals(row.get("lastDigit")));
        assertThat(table.where(computed.eq(1)).select("id").explain().columnsRead())
                .containsExactly("id", "value");
        Refusals.assertRefused(ErrorCode.INVALID_COLUMN, () -> table.query().update(computed.to(1)));
    }
}
