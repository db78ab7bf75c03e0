package io.colql.internal.type;

import io.colql.ErrorCode;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Encoding;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Instants and date-times, as nanoseconds or microseconds since 1970. No time zone is ever consulted. One with an offset
 * compares as its instant, and keeps the offset in seconds as its detail.
 */
final class TimeCodec extends CellCodec {
    static final int MICROSECOND_DIGITS = 6;

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final int NANOS_PER_MICRO = 1_000;

    private static final int QUARTER_HOUR = 15 * 60;

    /** The offsets that zones have, from -18:00 on. */
    private static final ZoneOffset[] QUARTERS = IntStream.rangeClosed(-18 * 4, 18 * 4)
            .mapToObj(quarters -> ZoneOffset.ofTotalSeconds(quarters * QUARTER_HOUR))
            .toArray(ZoneOffset[]::new);

    private final boolean local;
    private final boolean offset;
    private final boolean micros;
    private final long firstSecond;
    private final long endSecond;

    TimeCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
        this.local = type.javaType() == LocalDateTime.class;
        this.offset = type.javaType() == OffsetDateTime.class;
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
            String wider = type.word() + "(6)";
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
        if (offset && literal instanceof OffsetDateTime time) {
            return locate(time.toEpochSecond(), time.getNano());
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
        int nano = nanoOf(cell);
        if (local) {
            return LocalDateTime.ofEpochSecond(second, nano, ZoneOffset.UTC);
        }
        Instant instant = Instant.ofEpochSecond(second, nano);
        return offset ? instant.atOffset(ZoneOffset.UTC) : instant;
    }

    @Override
    public Object decode(CellSource data, int row, long cell) {
        return offset ? atOffset(cell, data.detail(row)) : decode(cell);
    }

    @Override
    public Object convert(Object value) {
        return offset ? atOffset(encode(value), detailOf(value)) : decode(encode(value));
    }

    @Override
    public void writeDetail(ColumnEditor editor, int row, Object value) {
        if (offset) {
            editor.setDetail(row, detailOf(value));
        }
    }

    @Override
    public Encoding encoding() {
        return offset ? Encoding.DETAILED : Encoding.EXACT;
    }

    private static long detailOf(Object value) {
        return value instanceof OffsetDateTime time ? time.getOffset().getTotalSeconds() : 0;
    }

    /** It goes by the local time, since the other ways make the rules of a zone for each value. */
    private OffsetDateTime atOffset(long cell, long seconds) {
        ZoneOffset zone = seconds % QUARTER_HOUR == 0
                ? QUARTERS[(int) seconds / QUARTER_HOUR + QUARTERS.length / 2]
                : ZoneOffset.ofTotalSeconds((int) seconds);
        return OffsetDateTime.of(LocalDateTime.ofEpochSecond(secondOf(cell), nanoOf(cell), zone), zone);
    }

    private int nanoOf(long cell) {
        long second = secondOf(cell);
        return (int)
                (micros ? (cell - second * MICROS_PER_SECOND) * NANOS_PER_MICRO : cell - second * NANOS_PER_SECOND);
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
        if (local) {
            return LocalDateTime.parse(text.strip());
        }
        OffsetDateTime time = OffsetDateTime.parse(text.strip());
        return offset ? time : time.toInstant();
    }

    @Override
    String expectedKind() {
        if (offset) {
            return "an OffsetDateTime such as 2024-05-31T14:30:00+02:00";
        }
        return local ? "a LocalDateTime such as 2024-05-31T14:30:00" : "an Instant such as 2024-05-31T14:30:00Z";
    }
}
