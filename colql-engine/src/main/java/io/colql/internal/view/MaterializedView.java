package io.colql.internal.view;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.ViewDiagnostics;
import io.colql.internal.execute.Scope;
import io.colql.internal.execute.VersionSet;
import io.colql.internal.index.Index;
import io.colql.internal.live.RetentionRule;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.table.Table;
import io.colql.internal.track.Footprint;
import io.colql.internal.track.Sources;
import io.colql.internal.track.Transition;
import io.colql.internal.util.Log;
import io.colql.internal.version.Derivation;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import io.colql.internal.version.ViewState;
import io.colql.internal.write.Cascade;
import io.colql.internal.write.Dependent;
import io.colql.internal.write.Draft;
import io.colql.internal.write.Write;
import io.colql.internal.write.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table equal to a query, from inside each write to the query's tables.
 *
 * <p>It first tries to change only what the write affects. If that cannot be done, or throws, it runs the whole query
 * and writes what differs. If that throws too, the query itself fails on these rows: the view's version then carries
 * the failure, for readers to throw, and the write goes on.
 */
final class MaterializedView<R> implements Dependent, Derivation {
    /** Following a row costs about as much as reading this many in a pass over the whole table. */
    private static final int ROWS_PER_CHANGE = 4;

    /** No version of the view itself has this sequence. */
    private static final long DETACHED = Long.MIN_VALUE;

    private final ViewLayout<R> layout;
    private final Footprint footprint;
    private final Sources sources;
    private final SourceIndexes indexes;
    private final Supplier<Content> newContent;
    private final Writer<R> writer;

    // Guarded by the view's lock.
    private NullKeys nullKeys;

    /** What the published version was made by, or null if the next write must run the whole query. */
    private @Nullable Content content;

    /** What will be that once the write under way is published. */
    private @Nullable Content drafted;

    // Written under the lock.
    private volatile boolean dropped;
    private volatile boolean searched;
    private volatile Counters counters = new Counters(-1, 0, -1, 0);

    /** The last version that was computed for a past moment. */
    private volatile @Nullable Version detached;

    /** They start at -1, since the first result is no commit. */
    private record Counters(long commits, long nanos, long recomputations, long stateBytes) {}

    private MaterializedView(
            ViewLayout<R> layout,
            Footprint footprint,
            SourceIndexes indexes,
            Supplier<Content> content,
            Writer<R> writer) {
        this.layout = layout;
        this.footprint = footprint;
        this.sources = new Sources(footprint.tables());
        this.indexes = indexes;
        this.newContent = content;
        this.writer = writer;
        this.nullKeys = new NullKeys(layout.shape().key());
    }

    /**
     * Returns a view with its first result.
     *
     * @param groupKey what the content searches the query's table by, if it does
     */
    static <R> Table<R> start(
            ViewLayout<R> layout, Footprint footprint, List<Operand> groupKey, Supplier<Content> content) {
        List<Writer<?>> tables = footprint.tables();
        tables.forEach(Writer::checkNotWriting);
        SourceIndexes indexes = new SourceIndexes();
        indexes.provide(tables.get(0), groupKey);
        footprint.forEachSearch(indexes::provide);
        Scope.Context<?> context = tables.get(0).context();
        Table<R> table = new Table<>(
                layout.shape(),
                layout.indexes(),
                RetentionRule.KEEP_ALL,
                context.rebuilder().settingsWithoutListeners(),
                context.scanThreads(),
                List.of());
        MaterializedView<R> view = new MaterializedView<>(layout, footprint, indexes, content, table.writer());
        table.writer().publisher().setDerivation(view);
        try (Write write = Write.begin(tables)) {
            tables.forEach(source -> source.addDependent(view));
            write.publishWith(List.of(view));
        } catch (RuntimeException | Error failure) {
            tables.forEach(source -> source.removeDependent(view));
            throw failure;
        }
        // As after a reload, the first query finds the view's indexes built.
        table.requestRebuild();
        return table;
    }

    void drop() {
        try (Write write = Write.begin(List.of(writer))) {
            if (dropped) {
                return;
            }
            Draft draft = write.draft(0);
            draft.run(writer.replacingWith(layout.shape().newStore().toStore()));
            ColqlException ended = new ColqlException(
                    ErrorCode.INVALID_QUERY, layout.shape().table(), null, "the view was dropped", null);
            draft.setViewState(new ViewState(ended, List.of()));
            write.publish();
            dropped = true;
            content = null;
            detached = null;
            nullKeys = new NullKeys(layout.shape().key());
            counters = new Counters(counters.commits(), counters.nanos(), counters.recomputations(), 0);
            sources.tables().forEach(source -> source.removeDependent(this));
        }
    }

    @Override
    public void prepare(Cascade write) {
        if (dropped) {
            return;
        }
        long startNanos = System.nanoTime();
        Content current = content;
        content = null;
        drafted = null;
        Transition transition = sources.advance(write);
        Draft draft = current == null || transition.isReset() ? null : tryUpdate(current, transition);
        boolean recomputes = draft == null;
        ColqlException failure = null;
        if (draft == null) {
            try {
                draft = newDraft();
                nullKeys = new NullKeys(layout.shape().key());
                drafted = recompute(draft, transition.after(), nullKeys);
            } catch (Throwable thrown) {
                draft = newDraft();
                failure = failureOf(thrown);
            }
        } else {
            drafted = current;
        }
        List<Store> basis = sources.isBehind()
                ? sources.tables().stream()
                        .map(table -> Objects.requireNonNull(transition.after().get(table))
                                .store())
                        .toList()
                : List.of();
        draft.setViewState(new ViewState(failure, basis));
        nullKeys.endAt(draft.version());
        write.add(writer, draft);
        Counters last = counters;
        counters = new Counters(
                last.commits() + 1,
                last.commits() < 0 ? 0 : last.nanos() + System.nanoTime() - startNanos,
                last.recomputations() + (recomputes ? 1 : 0),
                drafted == null ? 0 : drafted.bytes());
    }

    /** Returns a draft of the published version, after taking back whatever an earlier one has added to that. */
    private Draft newDraft() {
        writer.version().rollBack();
        return new Draft(layout.shape().table(), writer.version(), null);
    }

    /** Returns the view after a write, or null if the whole query must be run. */
    private @Nullable Draft tryUpdate(Content current, Transition write) {
        try {
            Draft draft = new Draft(layout.shape().table(), writer.version(), null);
            nullKeys.startFrom(draft.version());
            if (write.changesNothing()) {
                return draft;
            }
            VersionSet before = new VersionSet(write.before());
            VersionSet after = new VersionSet(write.after());
            Writer<?> root = sources.tables().get(0);
            int[] affected = footprint.affectedRows(write, before, after);
            int rows = after.of(root).liveRows();
            if (affected == null
                    || affected.length > Math.max(Layout.PAGE_ROWS, rows / ROWS_PER_CHANGE)
                    || current.isWasteful(rows)) {
                return null;
            }
            if (affected.length > 0) {
                edit(draft, nullKeys, view -> current.update(affected, before, after, view));
            }
            if (current.searched() || footprint.isSearchedFor(write)) {
                searched = true;
            }
            return draft;
        } catch (Throwable thrown) {
            // Running the whole query tells whether it fails too.
            return null;
        }
    }

    private Content recompute(Draft draft, Map<Object, Version> versions, NullKeys keys) {
        Content fresh = newContent.get();
        edit(draft, keys, view -> {
            fresh.putAll(new VersionSet(versions), view);
            view.removeAllUnlessPut();
        });
        return fresh;
    }

    private void edit(Draft draft, NullKeys keys, Consumer<ViewEditor> edits) {
        draft.run(unused -> {
            ViewEditor view = new ViewEditor(layout, draft, keys);
            edits.accept(view);
            view.finish();
            return 0;
        });
    }

    private ColqlException failureOf(Throwable thrown) {
        String table = layout.shape().table();
        String detail = "the view cannot be read while its query fails: ";
        if (thrown instanceof ColqlException coded) {
            return new ColqlException(coded.code(), table, null, detail + coded.getMessage(), thrown);
        }
        ErrorCode code = thrown instanceof VirtualMachineError ? ErrorCode.LIMIT_EXCEEDED : ErrorCode.SCHEMA_MISMATCH;
        return new ColqlException(code, table, null, detail + thrown.getClass().getSimpleName(), thrown);
    }

    @Override
    public void published() {
        content = drafted;
        drafted = null;
        if (detached != null && !sources.havePast()) {
            detached = null;
        }
    }

    @Override
    public void unlocked() {
        try {
            if (searched) {
                searched = false;
                indexes.requestRebuilds();
            }
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
            Log.dropped("A view's request for a rebuild", layout.shape().table(), failure);
        }
    }

    @Override
    public Version versionAt(List<Version> versions) {
        List<Store> basis = versions.stream().map(Version::store).toList();
        Version known = detached;
        if (dropped || (known != null && known.view().basis().equals(basis))) {
            return known == null || dropped ? writer.version() : known;
        }
        Store empty = layout.shape().newStore().toStore();
        List<Index> unique = writer.version().uniqueIndexes().stream()
                .<Index>map(index -> index.builtFor(empty, Long.MAX_VALUE))
                .toList();
        Version first = new Version(empty, unique, DETACHED, 0);
        Version computed;
        try {
            Draft draft = new Draft(layout.shape().table(), first, null);
            recompute(
                    draft,
                    sources.byScope(versions),
                    new NullKeys(layout.shape().key()));
            computed = draft.version().with(new ViewState(null, basis));
            computed.commit();
        } catch (Throwable thrown) {
            computed = first.with(new ViewState(failureOf(thrown), basis));
        }
        detached = computed;
        return computed;
    }

    @Override
    public ViewDiagnostics diagnostics() {
        Counters now = counters;
        return new ViewReport(
                sources.tables().stream().map(table -> table.shape().table()).toList(),
                indexes.added(),
                now.stateBytes(),
                now.commits(),
                Duration.ofNanos(now.nanos()),
                now.recomputations(),
                isBehind(),
                writer.version().view().failureCode());
    }

    @Override
    public List<Publisher> sources() {
        return sources.publishers();
    }

    @Override
    public Publisher publisher() {
        return writer.publisher();
    }

    @Override
    public List<Dependent> dependents() {
        return writer.dependents();
    }

    @Override
    public boolean hasFailed() {
        return writer.version().view().failure() != null && !dropped;
    }

    @Override
    public boolean isBehind() {
        return sources.isBehind() && !dropped;
    }
}
