package io.colql;

import static io.colql.Columns.bucket;
import static io.colql.Columns.col;
import static io.colql.Columns.truncate;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Units of the calendar where the clocks do not simply run on. The expected starts are from the zones' published rules. */
class TruncateTest {
    record Moment(Instant at, OffsetDateTime stamped, LocalDateTime local, LocalDate day, LocalTime time) {
        static Moment of(OffsetDateTime at) {
            return new Moment(at.toInstant(), at, at.toLocalDateTime(), at.toLocalDate(), at.toLocalTime());
        }
    }

    /** So many copies that groups take the kernel, while one selected row takes its plain twin. */
    private static ColTable<Moment> tableOf(OffsetDateTime at) {
        ColTable<Moment> table = ColTable.of(Moment.class);
        table.insertMany(Collections.nCopies(40, Moment.of(at)));
        return table;
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # An hour that comes twice, and its day
            Europe/Berlin,       HOURS,  2024-10-27T02:30+02:00,    2024-10-27T02:00+02:00
            Europe/Berlin,       HOURS,  2024-10-27T02:30+01:00,    2024-10-27T02:00+01:00
            Europe/Berlin,       DAYS,   2024-10-27T23:59+01:00,    2024-10-27T00:00+02:00
            Europe/Berlin,       MONTHS, 2024-03-31T03:00+02:00,    2024-03-01T00:00+01:00
            # No midnight, and two
            America/Sao_Paulo,   DAYS,   2018-11-04T12:00-02:00,    2018-11-04T01:00-02:00
            America/Havana,      DAYS,   2023-11-05T00:30-05:00,    2023-11-05T00:00-04:00
            # Changes within an hour, and a day that never was
            Australia/Lord_Howe, HOURS,  2023-10-01T02:45+11:00,    2023-10-01T02:30+11:00
            Pacific/Chatham,     HOURS,  2023-09-24T03:50+13:45,    2023-09-24T03:45+13:45
            Pacific/Apia,        WEEKS,  2011-12-31T08:00+14:00,    2011-12-26T00:00-10:00
            Asia/Kolkata,        HOURS,  1969-12-31T23:59:59+05:30, 1969-12-31T23:00+05:30
            """)
    void aUnitStartsByTheClocksOfItsZone(ZoneId zone, ChronoUnit unit, OffsetDateTime at, OffsetDateTime start) {
        Query<Moment> moments = tableOf(at).query();
        var instant = truncate(col(Moment::at), unit, zone);

        assertThat(moments.distinct(instant)).containsExactly(start.toInstant());
        assertThat(moments.min(instant)).contains(start.toInstant());
        assertThat(moments.where(instant.eq(start.toInstant())).count()).isEqualTo(40);
        assertThat(moments.distinct(truncate(col(Moment::stamped), unit, zone))).containsExactly(start);
    }

    @Test
    void datesAndLocalTimesNeedNoZone() {
        Query<Moment> moments =
                tableOf(OffsetDateTime.parse("1969-11-15T17:45:30.5+09:00")).query();

        assertThat(moments.max(truncate(col(Moment::day), IsoFields.QUARTER_YEARS)))
                .contains(LocalDate.of(1969, 10, 1));
        assertThat(moments.max(truncate(col(Moment::local), ChronoUnit.WEEKS)))
                .contains(LocalDateTime.of(1969, 11, 10, 0, 0));
        assertThat(moments.max(truncate(col(Moment::time), ChronoUnit.HOURS))).contains(LocalTime.of(17, 0));
        assertThat(moments.max(bucket(col(Moment::at), Duration.ofMinutes(20))))
                .contains(Instant.parse("1969-11-15T08:40:00Z"));
        assertThat(moments.max(bucket(col(Moment::day), Duration.ofDays(10)))).contains(LocalDate.of(1969, 11, 12));
    }

    @Test
    void aUnitThatDoesNotFitIsRefused() {
        Query<Moment> moments =
                tableOf(OffsetDateTime.parse("1678-01-01T12:00Z")).query();

        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> moments.max(truncate(col(Moment::at), ChronoUnit.DAYS)))
                .hasMessageContaining("time zone");
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> truncate(col(Moment::day), ChronoUnit.ERAS));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> moments.max(truncate(col(Moment::day), ChronoUnit.HOURS)));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> moments.max(truncate(col(Moment::time), ChronoUnit.DAYS)));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> moments.max(bucket(col(Moment::day), Duration.ofHours(36))));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> moments.max(bucket(col(Moment::at), Duration.ofDays(200_000))));
        // That week began in 1677, which the column cannot hold.
        assertRefused(ErrorCode.OVERFLOW, () -> moments.max(truncate(col(Moment::local), ChronoUnit.WEEKS)));
        assertRefused(ErrorCode.OVERFLOW, () -> moments.max(bucket(col(Moment::at), Duration.ofDays(50_000))));
    }
}
