package io.colql.internal.spring.tables;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Tables;
import io.colql.Transaction;
import io.colql.internal.spring.config.ColqlSettings;
import io.colql.internal.spring.config.TableSettings;
import io.colql.internal.spring.config.TableSetupException;
import io.colql.internal.spring.loading.FeedKeeper;
import io.colql.internal.spring.loading.FeedStartup;
import io.colql.internal.spring.loading.SnapshotKeeper;
import io.colql.internal.spring.loading.Upkeep;
import io.colql.internal.spring.transaction.Transactions;
import io.colql.internal.spring.transaction.WriteOrder;
import io.colql.internal.table.TableAccess;
import io.colql.internal.util.Arguments;
import io.colql.internal.write.KeptWrites;
import io.colql.spring.ColTables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** The application's tables by name. */
public final class TableRegistry implements ColTables, SmartInitializingSingleton {
    private static final Log log = LogFactory.getLog("io.colql.source");
    private static final Duration COMMIT_PATIENCE = Duration.ofSeconds(5);

    private final WriteOrder writeOrder = new WriteOrder(COMMIT_PATIENCE, this::reloadInDoubt);
    private final ConfigurableListableBeanFactory beans;
    private final ColqlSettings settings;
    private final FeedStartup startup;
    private final Map<String, ManagedTable> tables = new ConcurrentSkipListMap<>();
    private volatile boolean allBeansKnown;

    // Guarded by this.
    private final List<Consumer<ManagedTable>> observers = new ArrayList<>();

    public TableRegistry(ConfigurableListableBeanFactory beans, ColqlSettings settings, FeedStartup startup) {
        this.startup = startup;
        this.beans = beans;
        this.settings = settings;
    }

    @Override
    public List<ColTable<?>> all() {
        return managed().stream().<ColTable<?>>map(ManagedTable::table).toList();
    }

    @Override
    public Optional<ColTable<?>> find(String name) {
        return findManaged(name).map(ManagedTable::table);
    }

    @Override
    public boolean isReady(String name) {
        return managed(name).ready();
    }

    @Override
    public CompletableFuture<Long> refresh(String name) {
        CompletableFuture<Long> rows = upkeep(name).refresh();
        if (rows == null) {
            throw invalid(name, "has no source");
        }
        return rows;
    }

    @Override
    public CompletableFuture<Void> catchUp(String name) {
        FeedKeeper feed = upkeep(name).feed();
        if (feed != null) {
            return feed.catchUp();
        }
        if (ViewBeans.isView(managed(name).table())) {
            return catchUpSourced(managed(name).sources());
        }
        if (!settings.loadingEnabled() && hasSourceSettings(name)) {
            return CompletableFuture.completedFuture(null);
        }
        return refresh(name).thenAccept(rows -> {});
    }

    private boolean hasSourceSettings(String name) {
        return settings.forTable(name, managed(name).table().rowType()).source() != null;
    }

    @Override
    public CompletableFuture<Void> catchUp(String... names) {
        return Arguments.present(names, "names").length > 0
                ? catchUpAll(Arguments.copyOf(Arrays.asList(names), "names"))
                : catchUpSourced(managed());
    }

    /** Waits for those that have a source. */
    private CompletableFuture<Void> catchUpSourced(List<ManagedTable> some) {
        return catchUpAll(some.stream()
                .filter(table -> table.upkeep().feed() != null || table.upkeep().source() != null)
                .map(ManagedTable::name)
                .toList());
    }

    private CompletableFuture<Void> catchUpAll(List<String> asked) {
        CompletableFuture<?>[] each =
                asked.stream().distinct().map(this::catchUp).toArray(CompletableFuture<?>[]::new);
        // One table's failure is not kept waiting for another's break to end.
        CompletableFuture<Void> all = CompletableFuture.allOf(each);
        for (CompletableFuture<?> one : each) {
            var unused = one.whenComplete((nothing, failure) -> {
                if (failure != null) {
                    all.completeExceptionally(failure);
                }
            });
        }
        return all;
    }

    @Override
    public CompletableFuture<Void> catchUp(ColTable<?> table, ColTable<?>... more) {
        return catchUp(Stream.concat(Stream.of(table), Arrays.stream(Arguments.present(more, "tables")))
                .map(this::nameOf)
                .toArray(String[]::new));
    }

    private String nameOf(ColTable<?> table) {
        String name = Arguments.present(table, "table").name();
        if (managed(name).table() != table) {
            throw invalid(name, "is not the application's table of that name");
        }
        return name;
    }

    @Override
    public Tables.Snapshot snapshot() {
        return Tables.snapshot(all());
    }

    @Override
    public <T> void afterCommit(ColTable<T> table, Consumer<? super Transaction<T>> write) {
        Arguments.present(write, "write");
        KeptWrites<?> kept = TableAccess.of(table).writer().kept();
        Transactions.afterCommit(writeOrder, table, () -> kept.keep(() -> table.write(write)));
    }

    private void reloadInDoubt(ColTable<?> table) {
        ManagedTable managed = tables.get(table.name());
        boolean reloads =
                managed != null && managed.table() == table && managed.upkeep().refresh() != null;
        log.warn("Table '" + table.name()
                + "' may differ from the database, since a commit was very slow or its outcome is unknown. "
                + (reloads
                        ? "It is loaded again."
                        : "Give it a source, and it will be loaded again when this happens."));
    }

    @Override
    public void writeSnapshot(String name) {
        SnapshotKeeper snapshot = upkeep(name).snapshot();
        if (snapshot == null) {
            throw invalid(name, "has no snapshot path");
        }
        snapshot.write();
    }

    public List<ManagedTable> managed() {
        startup.finish();
        createTableBeans();
        return List.copyOf(tables.values());
    }

    public Optional<ManagedTable> findManaged(String name) {
        if (!tables.containsKey(name)) {
            startup.finish();
        }
        // During start-up the other tables may depend on the caller, so the one that is asked for goes first.
        if (!allBeansKnown && !tables.containsKey(name) && tableBeanNames().contains(name)) {
            createTableBean(name);
        }
        if (!tables.containsKey(name)) {
            createTableBeans();
        }
        return Optional.ofNullable(tables.get(name));
    }

    /** Tells an observer of each table, now and to come. It creates none, so a table may depend on the observer. */
    public synchronized void observe(Consumer<ManagedTable> observer) {
        observers.add(observer);
        tables.values().forEach(observer);
    }

    void requireFree(String name) {
        if (tables.containsKey(name)) {
            throw new TableSetupException(
                    "Two tables are named '" + name + "'.",
                    "Rename one. If colql.tables." + name + " holds the settings of a table that you declare as a"
                            + " @Bean, give that bean the table's name.");
        }
    }

    synchronized void add(ManagedTable table) {
        requireFree(table.name());
        tables.put(table.name(), table);
        observers.forEach(observer -> observer.accept(table));
    }

    @Override
    public void afterSingletonsInstantiated() {
        createTableBeans();
        allBeansKnown = true;
        // A test slice leaves out the tables that the application declares as beans, though not their entries.
        if (settings.loadingEnabled()) {
            settings.entries().forEach(this::requireUsed);
        }
    }

    private void requireUsed(TableSettings entry) {
        List<ManagedTable> users = tables.values().stream()
                .filter(t -> settings.applies(entry, t.name()))
                .toList();
        if (users.isEmpty()) {
            throw new TableSetupException(
                    entry.prefix() + " has settings, but no table has that name. The tables are " + tables.keySet()
                            + ".",
                    "Correct the name, or add columns or a source to declare a table of its own. After AOT"
                            + " processing, only the tables that were declared at build time exist.");
        }
        if (users.stream().allMatch(table -> table.monitor() == null)) {
            throw new TableSetupException(
                    entry.prefix() + " has settings, but that table's bean was built without them.",
                    "Make the bean with the injected ColTableFactory.");
        }
    }

    private void createTableBeans() {
        if (!allBeansKnown) {
            tableBeanNames().forEach(this::createTableBean);
        }
    }

    private List<String> tableBeanNames() {
        return List.of(beans.getBeanNamesForType(ColTable.class, false, false));
    }

    private void createTableBean(String beanName) {
        if (beans.isCurrentlyInCreation(beanName)) {
            return;
        }
        ColTable<?> table = beans.getBean(beanName, ColTable.class);
        ManagedTable known = tables.get(table.name());
        if (known == null || known.table() != table) {
            add(new ManagedTable(table, null, Upkeep.NONE, ViewBeans.sourcesOf(table, tables.values())));
        }
    }

    private Upkeep upkeep(String name) {
        return managed(name).upkeep();
    }

    private ManagedTable managed(String name) {
        return findManaged(name).orElseThrow(() -> invalid(name, "is not among the tables " + tables.keySet()));
    }

    private static ColqlException invalid(String table, String detail) {
        return new ColqlException(ErrorCode.INVALID_ARGUMENT, table, null, detail, null);
    }
}
