package io.colql.bench;

import static io.colql.Columns.col;
import static io.colql.Columns.part;
import static io.colql.Columns.when;

import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.ColqlType;
import io.colql.Column;
import io.colql.Condition;
import io.colql.NumberColumn;
import io.colql.bench.Analytics.Question;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Choices and functions on 5M rentals in no order. Of the texts, 2,000 cities repeat and nearly every note differs. */
final class FunctionQuestions {
    record Rental(
            String city,
            String note,
            int days,
            @ColqlType("decimal(2)") BigDecimal price,
            @ColqlType("decimal(12)") BigDecimal rate,
            double weight,
            LocalDate booked,
            Instant taken,
            @Nullable Instant returned) {}

    private static final int ROWS = 5_000_000;
    private static final List<String> WORDS =
            List.of("Late", "special", "DAMAGED", "box", "requests", "Paid", "by", "card", "twice", "lost", "Gift");

    private final SplittableRandom random = new SplittableRandom(1);
    private final ColTable<Rental> rentals =
            ColTable.builder(Rental.class).scanThreads(Analytics.THREADS).build();

    private FunctionQuestions() {}

    static List<Question> load(DuckDb duckDb) {
        FunctionQuestions suite = new FunctionQuestions();
        suite.rentals.insertMany(() -> Stream.generate(suite::draw).limit(ROWS).iterator());
        duckDb.execute("create table r (city varchar, note varchar, days integer, price decimal(18, 2), "
                + "rate decimal(18, 12), weight double, booked date, taken timestamp, returned timestamp)");
        Iterator<Rental> rows = suite.rentals.query().iterator();
        duckDb.append("r", ROWS, (appender, unused) -> {
            Rental row = rows.next();
            appender.append(row.city()).append(row.note()).append(row.days());
            appender.append(row.price()).append(row.rate()).append(row.weight()).append(row.booked());
            for (Instant time : Arrays.asList(row.taken(), row.returned())) {
                appender.append(time == null ? null : LocalDateTime.ofInstant(time, ZoneOffset.UTC));
            }
        });
        return suite.questions();
    }

    private Rental draw() {
        Instant taken = Instant.ofEpochSecond(random.nextLong(1_500_000_000, 1_750_000_000));
        return new Rental(
                word() + "ville " + random.nextInt(180),
                random.nextInt(10, 100) + "-" + random.nextInt(1_000_000) + " " + word() + " " + word() + " " + word(),
                random.nextInt(1, 15),
                BigDecimal.valueOf(random.nextInt(-5_000, 5_000_000), 2),
                BigDecimal.valueOf(random.nextLong(5_000_000_000_000L), 12),
                random.nextInt(1_000_000) / 1024.0,
                LocalDate.ofEpochDay(random.nextInt(17_000, 20_000)),
                taken,
                random.nextInt(10) == 0 ? null : taken.plusSeconds(random.nextInt(1_500_000)));
    }

    private String word() {
        return WORDS.get(random.nextInt(WORDS.size()));
    }

    private List<Question> questions() {
        var city = col(Rental::city);
        var note = col(Rental::note);
        var days = col(Rental::days);
        var price = col(Rental::price);
        var booked = col(Rental::booked);
        var taken = col(Rental::taken);
        var returned = col(Rental::returned);
        var kept = taken.until(returned);
        return List.of(
                total("when", when(days.gt(7), price).otherwise(0), "case when days > 7 then price else 0 end"),
                counts(
                        "when-text",
                        when(days.gt(10), "long").when(days.gt(3), "usual").otherwise("short"),
                        "case when days > 10 then 'long' when days > 3 then 'usual' else 'short' end"),
                count(
                        "orElse",
                        returned.orElse(taken).gt(Instant.parse("2022-01-01T00:00:00Z")),
                        "coalesce(returned, taken) > '2022-01-01'"),
                count("plus-days", taken.plus(days, ChronoUnit.DAYS).lt(returned), "taken + to_days(days) < returned"),
                count(
                        "plus-months",
                        booked.plus(3, ChronoUnit.MONTHS).lt(LocalDate.of(2020, 1, 1)),
                        "booked + interval 3 month < '2020-01-01'"),
                total("until", taken.until(returned, ChronoUnit.HOURS), "date_sub('hour', taken, returned)"),
                counts("part-year", part(booked, ChronoField.YEAR), "year(booked)"),
                counts("part-hour", part(taken, ChronoField.HOUR_OF_DAY, ZoneOffset.UTC), "hour(taken)"),
                new Question(
                        "avg-duration",
                        () -> List.of(rentals.query().avg(kept).orElseThrow().toNanos() / 1e3),
                        "select avg(epoch_us(returned) - epoch_us(taken)) from r"),
                counts("lower-few", city.lower(), "lower(city)"),
                count("lower-many", note.lower().endsWith("paid late"), "suffix(lower(note), 'paid late')"),
                counts("substring-many", note.substring(0, 2), "substring(note, 1, 2)"),
                total("length-many", note.length(), "length(note)"),
                count("concat-many", city.concat(" ", note).contains("7 77"), "contains(city || ' ' || note, '7 77')"),
                count("like", note.like("%special%requests%"), "note like '%special%requests%'"),
                count("like-wild", note.like("%7_7 %b_x%"), "note like '%7_7 %b_x%'"),
                total("abs", price.abs(), "abs(price)"),
                total("round", price.round(0), "round(price, 0)"),
                total("round-double", col(Rental::weight).round(1), "round(weight, 1)"),
                total(
                        "round-product",
                        price.times(col(Rental::rate)).round(2),
                        "round(price::decimal(24, 2) * rate, 2)"));
    }

    private Question total(String id, NumberColumn<Rental, ?, ?> value, String sql) {
        return new Question(
                id, () -> List.of(rentals.query().sum(value).doubleValue()), "select sum(" + sql + ") from r");
    }

    private Question count(String id, Condition<Rental> condition, String sql) {
        return new Question(
                id, () -> List.of((double) rentals.where(condition).count()), "select count(*) from r where " + sql);
    }

    private Question counts(String id, Column<Rental, ?> key, String sql) {
        return Analytics.ofGroups(
                id,
                rentals.query().groupBy(key).orderBy(key.asc()),
                List.of(Aggregate.count()),
                "select " + sql + " as k, count(*) from r group by k order by k");
    }
}
