package io.colql.internal.feed;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Works out, from the <b>stamps</b> that one query has seen in the polled column, the value that the next poll starts
 * from. A stamp is a {@code Long}, {@code BigDecimal}, {@code Instant}, or local date or time.
 *
 * <p>That is the highest stamp less the overlap, but a stamp that is too high would hide all later changes. So one in
 * the future does not count. A number, or a recent local time in an unknown zone, may be too high for all we can tell:
 * the polls go on reading the highest {@value #DOUBTED_ROWS} of those, so that it takes more wrong ones to hide anything.
 */
final class Watermark {
    private static final int DOUBTED_ROWS = 100;
    private static final ZoneOffset EARLIEST_CLOCKS = ZoneOffset.ofHours(-12);
    private static final ZoneOffset LATEST_CLOCKS = ZoneOffset.ofHours(14);

    private static final class AllZones {
        static final List<ZoneRules> RULES = ZoneId.getAvailableZoneIds().stream()
                .map(id -> ZoneId.of(id).getRules())
                .distinct()
                .toList();
    }

    private final Duration overlap;
    private final @Nullable ZoneId zone;
    private final Instant now;
    private final LocalDateTime earliestNow;
    private final LocalDateTime latestNow;

    /** The highest of the stamps that may be too high, and one more; the lowest first. */
    private final Queue<Object> doubted = new PriorityQueue<>();

    private @Nullable Object highest;
    private @Nullable Object highestPast;
    private @Nullable Object sample;

    /** @param zone that of local stamps, if the user has said */
    Watermark(Duration overlap, @Nullable ZoneId zone, Instant now) {
        this.overlap = overlap;
        this.zone = zone;
        this.now = now;
        this.earliestNow = LocalDateTime.ofInstant(now, zone == null ? EARLIEST_CLOCKS : zone);
        this.latestNow = LocalDateTime.ofInstant(now, zone == null ? LATEST_CLOCKS : zone);
    }

    /** Takes in a value of the column. Returns false if it gives no order to poll by. */
    boolean see(Object value) {
        Object stamp = stampOf(value);
        if (stamp == null) {
            return false;
        }
        sample = stamp;
        stamp = stamp instanceof LocalDate date ? date.atStartOfDay() : stamp;
        boolean isTime = !(stamp instanceof Number);
        if (isTime && compare(stamp, stamp instanceof Instant ? now : latestNow) > 0) {
            return true;
        }
        highest = max(highest, stamp);
        if (isTime && (stamp instanceof Instant || compare(stamp, earliestNow) <= 0)) {
            highestPast = max(highestPast, stamp);
        } else if (doubted.size() <= DOUBTED_ROWS || compare(stamp, doubted.element()) > 0) {
            doubted.add(stamp);
            if (doubted.size() > DOUBTED_ROWS + 1) {
                doubted.remove();
            }
        }
        return true;
    }

    /** Numbers all become decimals, since a database without fixed types may give both kinds in one column. */
    private static @Nullable Object stampOf(Object value) {
        if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        } else if (value instanceof Double number) {
            return Double.isFinite(number) ? BigDecimal.valueOf(number) : null;
        } else if (value instanceof Long number) {
            return BigDecimal.valueOf(number);
        }
        boolean ordered = value instanceof BigDecimal
                || value instanceof Instant
                || value instanceof LocalDateTime
                || value instanceof LocalDate;
        return ordered ? value : null;
    }

    /** Returns where the next poll starts, given where this one did; or null while there is nothing to start from. */
    @Nullable
    Object next(@Nullable Object from) {
        if (sample == null) {
            return from;
        }
        Object last =
                from instanceof LocalDate date ? date.atStartOfDay() : from instanceof Long ? stampOf(from) : from;
        Object safe = max(last, highestPast == null ? null : lessOverlap(highestPast));
        if (doubted.size() > DOUBTED_ROWS) {
            safe = max(safe, justAbove(doubted.element()));
        } else if (safe == null) {
            safe = sample instanceof Number
                    ? doubted.element()
                    : lessOverlap(sample instanceof Instant ? now : earliestNow);
        }
        Object next = highest == null || compare(safe, lessOverlap(highest)) < 0 ? safe : lessOverlap(highest);
        if (next instanceof BigDecimal number) {
            boolean whole = number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE;
            return whole ? (Object) number.longValue() : number;
        }
        return sample instanceof LocalDate && next instanceof LocalDateTime time ? time.toLocalDate() : next;
    }

    private static Object justAbove(Object stamp) {
        return stamp instanceof BigDecimal number ? number.add(number.ulp()) : ((LocalDateTime) stamp).plusNanos(1000);
    }

    /** A number has no overlap. Local time goes back far enough for any change of the clocks around it. */
    private Object lessOverlap(Object stamp) {
        if (stamp instanceof LocalDateTime time) {
            LocalDateTime start = time.minus(overlap);
            LocalDateTime earliest = start;
            for (ZoneRules rules : zone == null ? AllZones.RULES : List.of(zone.getRules())) {
                ZoneOffsetTransition repeated = rules.getTransition(time);
                if (repeated != null
                        && repeated.isOverlap()
                        && repeated.getDateTimeAfter().isBefore(earliest)) {
                    earliest = repeated.getDateTimeAfter();
                }
                ZoneOffsetTransition skipped = rules.getTransition(start);
                if (skipped != null
                        && skipped.isGap()
                        && start.minus(skipped.getDuration()).isBefore(earliest)) {
                    earliest = start.minus(skipped.getDuration());
                }
            }
            return earliest;
        }
        return stamp instanceof Instant time ? time.minus(overlap) : stamp;
    }

    /** Of two kinds, as after the column's type has changed, the later one is the higher. */
    @SuppressWarnings("unchecked")
    private static int compare(@Nullable Object earlier, Object later) {
        return earlier != null && earlier.getClass() == later.getClass()
                ? ((Comparable<Object>) earlier).compareTo(later)
                : -1;
    }

    private static @Nullable Object max(@Nullable Object earlier, @Nullable Object later) {
        return later == null || compare(earlier, later) >= 0 ? earlier : later;
    }

    static String text(@Nullable Object from) {
        return from == null ? "none" : from.getClass().getSimpleName() + " " + from;
    }

    /** Reads what {@link #text} wrote. */
    static @Nullable Object parse(String text) {
        String rest = text.substring(text.indexOf(' ') + 1);
        try {
            return switch (text.substring(0, Math.max(0, text.indexOf(' ')))) {
                case "Long" -> Long.valueOf(rest);
                case "BigDecimal" -> new BigDecimal(rest);
                case "Instant" -> Instant.parse(rest);
                case "LocalDateTime" -> LocalDateTime.parse(rest);
                case "LocalDate" -> LocalDate.parse(rest);
                default -> null;
            };
        } catch (NumberFormatException | DateTimeException damaged) {
            return null;
        }
    }
}
