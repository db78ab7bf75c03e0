package io.colql.internal.type;

import io.colql.ErrorCode;
import io.colql.internal.storage.CellSource;
import java.math.BigInteger;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Durations, as nanoseconds. */
final class DurationCodec extends CellCodec {
    private static final Duration LONGEST = Duration.ofNanos(Long.MAX_VALUE);

    DurationCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
    }

    @Override
    public long encode(Object value) {
        Position position = locate(value);
        if (position.beyond() != 0) {
            throw refusal(ErrorCode.OUT_OF_RANGE, "a duration of at most 292 years either way", value);
        }
        return position.floor();
    }

    @Override
    public Position locate(Object literal) {
        if (!(literal instanceof Duration duration)) {
            throw mismatch(literal);
        }
        boolean fits = duration.compareTo(LONGEST) <= 0 && duration.compareTo(LONGEST.negated()) >= 0;
        return fits ? Position.at(duration.toNanos()) : Position.beyond(duration.isNegative() ? -1 : 1);
    }

    @Override
    public Object decode(long cell) {
        return Duration.ofNanos(cell);
    }

    /** A sum may be longer than a cell. */
    @Override
    public Object decode(CellSource data, int row, long cell) {
        if (cell != Long.MIN_VALUE && cell != Long.MAX_VALUE) {
            return decode(cell);
        }
        BigInteger[] parts = data.wideCell(row).divideAndRemainder(BigInteger.valueOf(1_000_000_000));
        return Duration.ofSeconds(parts[0].longValueExact(), parts[1].longValue());
    }

    @Override
    public boolean isValid(long cell) {
        return cell != Long.MIN_VALUE;
    }

    @Override
    Object parseKind(String text) {
        return Duration.parse(text.strip());
    }

    @Override
    String expectedKind() {
        return "a Duration such as PT1H30M";
    }
}
