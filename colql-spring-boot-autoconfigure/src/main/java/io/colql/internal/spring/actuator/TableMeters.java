package io.colql.internal.spring.actuator;

import io.colql.ColTable;
import io.colql.FallbackReason;
import io.colql.IndexDiagnostics;
import io.colql.IndexEvent;
import io.colql.IndexState;
import io.colql.RebuildMode;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.TableDiagnostics;
import io.colql.ViewDiagnostics;
import io.colql.feed.FeedStatus;
import io.colql.internal.spring.loading.FeedKeeper;
import io.colql.internal.spring.loading.Refresher;
import io.colql.internal.spring.loading.RunLog;
import io.colql.internal.spring.loading.SnapshotKeeper;
import io.colql.internal.spring.monitor.TableMonitor;
import io.colql.internal.spring.monitor.Tally;
import io.colql.internal.spring.tables.ManagedTable;
import io.colql.internal.table.TableAccess;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.BaseUnits;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One table's meters. Each reads its figure when it is published, so none adds work to a query or pins old rows. */
final class TableMeters {
    private final MeterRegistry registry;
    private final ManagedTable managed;
    private final ColTable<?> table;
    private final ScrapeDiagnostics diagnostics;
    private final Tags tags;
    private final Map<String, List<Meter>> byIndex = new ConcurrentHashMap<>();

    TableMeters(MeterRegistry registry, ManagedTable managed) {
        this.registry = registry;
        this.managed = managed;
        this.table = managed.table();
        this.diagnostics = new ScrapeDiagnostics(table, registry.config().clock());
        this.tags = Tags.of("table", table.name());
    }

    void register() {
        gauge(
                "colql.table.rows",
                "Rows in the table",
                null,
                tags,
                () -> TableAccess.of(table).version().liveRows());
        gauge(
                "colql.table.ready",
                "1 once a source or snapshot has filled the table, or if none is to",
                null,
                tags,
                () -> managed.ready() ? 1 : 0);
        memory("data", TableDiagnostics::dataBytes);
        memory("indexes", TableDiagnostics::indexBytes);
        for (FallbackReason reason : EnumSet.complementOf(EnumSet.of(FallbackReason.NONE))) {
            counter(
                    "colql.query.fallbacks",
                    "Queries that could not rely on the index that they wanted alone",
                    tagged(tags, "reason", reason),
                    diagnostics.meter(now -> now.fallbacks().getOrDefault(reason, 0L)));
        }
        for (SchedulerDecision decision : EnumSet.complementOf(EnumSet.of(SchedulerDecision.NONE))) {
            counter(
                    "colql.scheduler.decisions",
                    "Decisions about indexes that were not fresh",
                    tagged(tags, "decision", decision),
                    diagnostics.meter(now -> now.decisions().getOrDefault(decision, 0L)));
        }
        if (managed.monitor() != null) {
            register(managed.monitor());
        }
        table.diagnostics().indexes().forEach(index -> addIndex(index.name()));

        if (table.diagnostics().view() != null) {
            registerView();
        }

        Refresher source = managed.upkeep().source();
        if (source != null) {
            register("colql.source", "loads", source::runs, managed::rowsTime);
        }
        FeedKeeper feed = managed.upkeep().feed();
        if (feed != null) {
            register(feed);
        }
        SnapshotKeeper snapshot = managed.upkeep().snapshot();
        if (snapshot != null) {
            register("colql.snapshot", "writes", snapshot::runs, snapshot::restoredFileTime);
        }
    }

    private void register(TableMonitor monitor) {
        for (ScanType scan : ScanType.values()) {
            timer("colql.query.operations", "Terminal operations", tagged(tags, "scan", scan), monitor.queries(scan));
        }
        counter("colql.query.slow", "Queries that reached the slow-query threshold", tags, monitor::slowQueryCount);
        monitor.follow(event -> {
            diagnostics.expire();
            if (event.type() == IndexEvent.Type.CREATED) {
                addIndex(event.index());
            } else if (event.type() == IndexEvent.Type.DROPPED) {
                removeIndex(event.index());
            }
        });
    }

    private void registerView() {
        DoubleSupplier commits = view(ViewDiagnostics::commits);
        DoubleSupplier nanos = view(view -> (double) view.commitTime().toNanos());
        FunctionTimer.builder(
                        "colql.view.commits",
                        table,
                        unused -> (long) commits.getAsDouble(),
                        unused -> nanos.getAsDouble(),
                        TimeUnit.NANOSECONDS)
                .description("What the view adds to the commits of its sources")
                .tags(tags)
                .register(registry);
        counter(
                "colql.view.recomputations",
                "Times that it ran its whole query",
                tags,
                view(ViewDiagnostics::recomputations));
        gauge(
                "colql.view.failed",
                "1 while it cannot be read",
                null,
                tags,
                view(view -> view.failure() == null ? 0 : 1));
        gauge("colql.view.behind", "1 while it shows a past moment", null, tags, view(view -> view.isBehind() ? 1 : 0));
        memory("view", now -> Objects.requireNonNull(now.view()).stateBytes());
    }

    private DoubleSupplier view(ToDoubleFunction<ViewDiagnostics> figure) {
        return diagnostics.meter(now -> figure.applyAsDouble(Objects.requireNonNull(now.view())));
    }

    private void register(FeedKeeper feed) {
        TimeGauge.builder("colql.feed.lag", () -> feed.status().lagMillis(), TimeUnit.MILLISECONDS)
                .description("How far the table is behind its source")
                .tags(tags)
                .register(registry);
        for (FeedStatus.State state : FeedStatus.State.values()) {
            gauge(
                    "colql.feed.state",
                    "1 for the state that the feed is in, and 0 for the others",
                    null,
                    tagged(tags, "state", state),
                    () -> feed.status().state() == state ? 1 : 0);
        }
        String changes = "Changes that the feed has brought";
        counter(
                "colql.feed.changes",
                changes,
                tags.and("outcome", "applied"),
                () -> feed.status().applied());
        counter(
                "colql.feed.changes",
                changes,
                tags.and("outcome", "skipped"),
                () -> feed.status().skipped());
        counter(
                "colql.feed.reloads",
                "Times that the feed read all rows anew",
                tags,
                () -> feed.status().reloads());
        counter(
                "colql.feed.mended",
                "Rows that a check of the whole source has mended, since no poll saw their change",
                tags,
                () -> feed.status().mended());
    }

    private void register(String prefix, String runs, Supplier<RunLog> log, Supplier<@Nullable Instant> restored) {
        String name = prefix + "." + runs;
        String description = "Finished " + runs;
        counter(
                name,
                description,
                tags.and("outcome", "success"),
                () -> log.get().successes());
        counter(
                name,
                description,
                tags.and("outcome", "failure"),
                () -> log.get().failures());
        TimeGauge.builder(prefix + ".age", () -> ageMillis(log.get(), restored.get()), TimeUnit.MILLISECONDS)
                .description("Time since the last success")
                .tags(tags)
                .register(registry);
    }

    /** Until the first success, it is the age of what was restored, which an alert must be able to see. */
    private static double ageMillis(RunLog runs, @Nullable Instant restored) {
        Instant since = runs.last() == null ? restored : runs.last().time();
        return since == null
                ? Double.NaN
                : (double) Duration.between(since, Instant.now()).toMillis();
    }

    private void addIndex(String index) {
        byIndex.computeIfAbsent(index, this::indexMeters);
    }

    private void removeIndex(String index) {
        List<Meter> meters = byIndex.remove(index);
        if (meters != null) {
            meters.forEach(registry::remove);
        }
    }

    private List<Meter> indexMeters(String index) {
        Tags own = tags.and("index", index);
        List<Meter> meters = new ArrayList<>();
        for (IndexState state : IndexState.values()) {
            meters.add(gauge(
                    "colql.index.state",
                    "1 for the state that the index is in, and 0 for the others",
                    null,
                    tagged(own, "state", state),
                    read(index, now -> now.state() == state ? 1 : 0)));
        }
        meters.add(gauge(
                "colql.index.pending.rows",
                "Rows that the index's build does not cover",
                null,
                own,
                read(index, IndexDiagnostics::pendingRows)));
        meters.add(counter(
                "colql.index.stale.discards",
                "Rebuilds that were discarded as stale",
                own,
                read(index, IndexDiagnostics::staleDiscardCount)));
        meters.add(
                counter("colql.index.failures", "Failed rebuilds", own, read(index, IndexDiagnostics::failureCount)));
        TableMonitor monitor = managed.monitor();
        if (monitor != null) {
            for (RebuildMode mode : RebuildMode.values()) {
                Tally rebuilds = monitor.rebuilds(index, mode);
                meters.add(timer("colql.index.rebuilds", "Applied rebuilds", tagged(own, "mode", mode), rebuilds));
            }
        }
        return meters;
    }

    private DoubleSupplier read(String index, ToDoubleFunction<IndexDiagnostics> figure) {
        return diagnostics.meter(
                now -> now.index(index).map(figure::applyAsDouble).orElse(0.0));
    }

    private void memory(String area, ToDoubleFunction<TableDiagnostics> bytes) {
        gauge(
                "colql.table.memory",
                "Heap that the table takes",
                BaseUnits.BYTES,
                tags.and("area", area),
                diagnostics.meter(bytes));
    }

    private Meter gauge(String name, String description, @Nullable String unit, Tags own, DoubleSupplier value) {
        return Gauge.builder(name, table, unused -> value.getAsDouble())
                .description(description)
                .baseUnit(unit)
                .tags(own)
                .register(registry);
    }

    private Meter counter(String name, String description, Tags own, DoubleSupplier value) {
        return FunctionCounter.builder(name, table, unused -> value.getAsDouble())
                .description(description)
                .tags(own)
                .register(registry);
    }

    private Meter timer(String name, String description, Tags own, Tally tally) {
        return FunctionTimer.builder(name, tally, Tally::count, Tally::totalNanos, TimeUnit.NANOSECONDS)
                .description(description)
                .tags(own)
                .register(registry);
    }

    private static Tags tagged(Tags base, String key, Enum<?> value) {
        return base.and(key, value.name().toLowerCase(Locale.ROOT));
    }
}
