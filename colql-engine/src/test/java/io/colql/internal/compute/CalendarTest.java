package io.colql.internal.compute;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Remembered stretches give what the calendar gives for each second alone, above all around changes of the clocks. */
class CalendarTest {
    private static final long YEAR = 365 * 86_400L;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UTC",
                "America/New_York",
                "America/Havana",
                "America/Sao_Paulo",
                "America/St_Johns",
                "Africa/Monrovia",
                "Asia/Kathmandu",
                "Australia/Lord_Howe",
                "Pacific/Apia",
                "Pacific/Kwajalein"
            })
    void stretchesAgreeWithSingleSeconds(ZoneId zone) {
        ZoneRules rules = zone.getRules();
        SplittableRandom random = new SplittableRandom(1);
        long[] seconds = LongStream.concat(
                        random.longs(300, -120 * YEAR, 80 * YEAR),
                        changesOf(rules)
                                .flatMap(at -> LongStream.of(
                                        at - 1,
                                        at,
                                        at + random.nextInt(-4_000, 4_000),
                                        at + random.nextInt(-90_000, 700_000))))
                .toArray();
        for (ChronoUnit unit : ChronoUnit.values()) {
            if (Truncation.supports(unit) && unit.getDuration().toSeconds() > 0) {
                Calendar calendar = new Calendar(unit, rules);
                Stretches<Calendar.Units> known = new Stretches<>(calendar::around);

                assertThat(Arrays.stream(seconds).filter(second -> {
                            long start = calendar.startOf(second);
                            return known.around(second).startOf(second) != start
                                    || start % calendar.step(start - 1, second) != 0;
                        }))
                        .as("%s", unit)
                        .isEmpty();
            }
        }
    }

    private static LongStream changesOf(ZoneRules rules) {
        return Stream.iterate(
                        rules.nextTransition(Instant.ofEpochSecond(-120 * YEAR)),
                        change -> change != null && change.toEpochSecond() < 60 * YEAR,
                        change -> rules.nextTransition(change.getInstant()))
                .mapToLong(ZoneOffsetTransition::toEpochSecond);
    }

    @ParameterizedTest
    @EnumSource(names = {"DAYS", "WEEKS", "MONTHS", "YEARS"})
    void theLastYearHasWholeStretchesToo(ChronoUnit unit) {
        Calendar calendar = new Calendar(unit, ZoneOffset.UTC.getRules());
        for (int days = 0; days < 400; days++) {
            long second = LocalDate.MAX.minusDays(days).toEpochDay() * 86_400;
            Calendar.Units stretch = calendar.around(second);

            assertThat(stretch.startOf(second)).isEqualTo(calendar.startOf(second));
            assertThat(stretch.to).isGreaterThan(second + 1);
        }
    }

    @Test
    void aReciprocalIsExactUpToItsLimit() {
        for (long value : new long[] {1, 2, 3, 7, 60, 3_600, 86_400, 604_800, Reciprocal.LIMIT}) {
            long lastMultiple = Reciprocal.LIMIT / value * value;
            for (long number : new long[] {0, value - 1, value, lastMultiple - 1, lastMultiple, Reciprocal.LIMIT}) {
                assertThat(Reciprocal.of(value).quotientOf(number)).isEqualTo(number / value);
            }
        }
    }
}
