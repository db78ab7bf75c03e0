package io.colql.internal.type;

import io.colql.ErrorCode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Instants and local date-times, as nanoseconds or microseconds since 1970. No time zone is ever consulted. */
final class TimeCodec extends CellCodec {
    static final int MICROSECOND_DIGITS = 6;

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final int NANOS_PER_MICRO = 1_000;

    private final boolean local;
    private final boolean micros;
    private final long firstSecond;
    private final long endSecond;

    TimeCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
        this.local = type.javaType() == LocalDateTime.class;
        this.micros = type.scale() == MICROSECOND_DIGITS;
        this.firstSecond = startOf(micros ? 1 : 1678);
        this.endSecond = startOf(micros ? 10_000 : 2262);
    }

    private static long startOf(int year) {
        return LocalDate.of(year, 1, 1).atStartOfDay().toEpochSecond(ZoneOffset.UTC);
    }

    @Override
    public long encode(Object value) {
        Position position = locate(value);
        if (position.beyond() != 0) {
            String wider = (local ? "datetime" : "timestamp") + "(6)";
            String range = micros ? "1 to 9999" : "1678 to 2261 (" + wider + " keeps microseconds and reaches 9999)";
            throw refusal(ErrorCode.OUT_OF_RANGE, "a time in the years " + range, value);
        }
        return position.floor();
    }

    @Override
    @SuppressWarnings({"JavaInstantGetSecondsGetNano", "JavaLocalDateTimeGetNano"})
    public Position locate(Object literal) {
        if (!local && literal instanceof Instant instant) {
            return locate(instant.getEpochSecond(), instant.getNano());
        }
        if (local && literal instanceof LocalDateTime time) {
            return locate(time.toEpochSecond(ZoneOffset.UTC), time.getNano());
        }
        throw mismatch(literal);
    }

    private Position locate(long second, int nano) {
        if (second < firstSecond || second >= endSecond) {
            return Position.beyond(Long.signum(second));
        }
        if (!micros) {
            return Position.at(second * NANOS_PER_SECOND + nano);
        }
        long cell = second * MICROS_PER_SECOND + nano / NANOS_PER_MICRO;
        return nano % NANOS_PER_MICRO == 0 ? Position.at(cell) : Position.after(cell);
    }

    @Override
    public Object decode(long cell) {
        long second = secondOf(cell);
        long nano = micros ? (cell - second * MICROS_PER_SECOND) * NANOS_PER_MICRO : cell - second * NANOS_PER_SECOND;
        return local
                ? LocalDateTime.ofEpochSecond(second, (int) nano, ZoneOffset.UTC)
                : Instant.ofEpochSecond(second, nano);
    }

    private long secondOf(long cell) {
        return micros ? Math.floorDiv(cell, MICROS_PER_SECOND) : Math.floorDiv(cell, NANOS_PER_SECOND);
    }

    @Override
    public boolean isValid(long cell) {
        return secondOf(cell) >= firstSecond && secondOf(cell) < endSecond;
    }

    @Override
    Object parseKind(String text) {
        return local
                ? LocalDateTime.parse(text.strip())
                : OffsetDateTime.parse(text.strip()).toInstant();
    }

    @Override
    String expectedKind() {
        return local ? "a LocalDateTime such as 2024-05-31T14:30:00" : "an Instant such as 2024-05-31T14:30:00Z";
    }
}
