package io.colql.internal.feed;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** The highest value seen in a polled column: a {@code Long}, {@code BigDecimal}, {@code Instant}, or local date or time. */
record Watermark(Comparable<?> value) {
    /** Returns null for a value that gives no order to poll by. */
    static @Nullable Watermark of(Object value) {
        if (value instanceof OffsetDateTime time) {
            return new Watermark(time.toInstant());
        } else if (value instanceof Double number) {
            return Double.isFinite(number) ? new Watermark(BigDecimal.valueOf(number)) : null;
        }
        boolean ordered = value instanceof Long
                || value instanceof BigDecimal
                || value instanceof Instant
                || value instanceof LocalDateTime
                || value instanceof LocalDate;
        return ordered ? new Watermark((Comparable<?>) value) : null;
    }

    /** Reads what {@link #text} wrote, or returns null. */
    static @Nullable Watermark parse(String text) {
        String rest = text.substring(text.indexOf(' ') + 1);
        return switch (text.substring(0, Math.max(0, text.indexOf(' ')))) {
            case "Long" -> new Watermark(Long.valueOf(rest));
            case "BigDecimal" -> new Watermark(new BigDecimal(rest));
            case "Instant" -> new Watermark(Instant.parse(rest));
            case "LocalDateTime" -> new Watermark(LocalDateTime.parse(rest));
            case "LocalDate" -> new Watermark(LocalDate.parse(rest));
            default -> null;
        };
    }

    String text() {
        return value.getClass().getSimpleName() + " " + value;
    }

    /** Of two kinds, as after the column's type has changed, the other one wins. */
    @SuppressWarnings("unchecked")
    Watermark max(Watermark other) {
        boolean higher =
                value.getClass() == other.value.getClass() && ((Comparable<Object>) value).compareTo(other.value) >= 0;
        return higher ? this : other;
    }

    /** Returns the value to poll from. A number has no overlap. */
    Object less(Duration overlap) {
        if (value instanceof Instant time) {
            return time.minus(overlap);
        } else if (value instanceof LocalDateTime time) {
            return time.minus(overlap);
        }
        return value instanceof LocalDate date
                ? date.atStartOfDay().minus(overlap).toLocalDate()
                : value;
    }
}
