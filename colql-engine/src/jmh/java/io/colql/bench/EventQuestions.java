package io.colql.bench;

import static io.colql.Columns.bucket;
import static io.colql.Columns.col;

import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.bench.Analytics.Question;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A dashboard's question on 10M payments of six hours, in order of time. Of 1,000 merchants, a few have most of them. */
final class EventQuestions {
    record Event(String merchant, Instant at, double amount, boolean approved) {}

    private static final int ROWS = 10_000_000;
    private static final Instant START = Instant.parse("2024-05-31T06:00:00Z");
    private static final List<String> MERCHANTS =
            IntStream.range(0, 1000).mapToObj(id -> "merchant " + id).toList();

    private EventQuestions() {}

    static List<Question> load(DuckDb duckDb) {
        SplittableRandom random = new SplittableRandom(1);
        ColTable<Event> events =
                ColTable.builder(Event.class).scanThreads(Analytics.THREADS).build();
        events.insertMany(() -> IntStream.range(0, ROWS)
                .mapToObj(row -> new Event(
                        MERCHANTS.get((int) (MERCHANTS.size() * Math.pow(random.nextDouble(), 2))),
                        START.plusMillis(Duration.ofHours(6).toMillis() * row / ROWS),
                        random.nextInt(1, 50_000) / 100.0,
                        random.nextInt(100) >= 2))
                .iterator());
        duckDb.execute("create table events (merchant " + DuckDb.enumOf(MERCHANTS)
                + ", paid timestamp, amount double, approved boolean)");
        Iterator<Event> rows = events.query().iterator();
        duckDb.append("events", ROWS, (appender, unused) -> {
            Event event = rows.next();
            appender.append(event.merchant()).append(LocalDateTime.ofInstant(event.at(), ZoneOffset.UTC));
            appender.append(event.amount()).append(event.approved());
        });

        var minute = bucket(col(Event::at), Duration.ofMinutes(1));
        var declined = Aggregate.<Event>count().where(col(Event::approved).eq(false));
        var total = Aggregate.sum(col(Event::amount));
        return List.of(Analytics.ofGroups(
                "alerts",
                events.query()
                        .groupBy(col(Event::merchant), minute)
                        .having(declined.gt(3))
                        .orderBy(minute.asc(), total.desc()),
                List.of(Aggregate.count(), total, Aggregate.percentile(col(Event::amount), 0.95)),
                """
                select merchant, date_trunc('minute', paid) as started, count(*), sum(amount) as total, quantile_cont(amount, 0.95)
                from events group by merchant, started having count(*) filter (not approved) > 3 order by started, total desc
                """));
    }
}
