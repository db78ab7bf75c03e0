package io.colql.internal.expression;

import io.colql.ErrorCode;
import io.colql.internal.compute.Truncation;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Messages;
import java.time.ZoneId;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The start of the unit of the calendar that a date or time lies in. */
public record TruncateTerm(
        Term input, TemporalUnit unit, @Nullable ZoneId zone) implements Derived {
    public static Term of(Term input, TemporalUnit unit, @Nullable ZoneId zone) {
        if (!Truncation.supports(Arguments.present(unit, "unit"))) {
            String expected = "a ChronoUnit up to YEARS, or IsoFields.QUARTER_YEARS";
            throw Messages.refusal(ErrorCode.INVALID_ARGUMENT, null, input.name(), expected, unit);
        }
        return Derived.checked(new TruncateTerm(input.unnamed(), unit, zone));
    }

    @Override
    public String name() {
        return "truncate(" + input.name() + ", " + unit.toString().toLowerCase(Locale.ROOT) + ")";
    }

    @Override
    public List<Term> inputs() {
        return List.of(input);
    }

    @Override
    public Operand apply(String table, List<Operand> inputs) {
        return Truncation.of(table, name(), inputs.get(0), unit, zone);
    }

    @Override
    public Object toCaller(Shape<?> shape, Object value) {
        return input.toCaller(shape, value);
    }
}
