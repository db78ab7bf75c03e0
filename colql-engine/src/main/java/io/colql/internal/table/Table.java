package io.colql.internal.table;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.IndexKind;
import io.colql.QueryListener;
import io.colql.SchedulerDecision;
import io.colql.TableDiagnostics;
import io.colql.internal.execute.Retention;
import io.colql.internal.execute.Scope;
import io.colql.internal.expression.Term;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexDefinition;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.IndexKey;
import io.colql.internal.live.Expiry;
import io.colql.internal.live.RetentionRule;
import io.colql.internal.rebuild.RebuildSettings;
import io.colql.internal.rebuild.Rebuilder;
import io.colql.internal.report.QueryMonitor;
import io.colql.internal.row.Shape;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import io.colql.internal.write.Cascade;
import io.colql.internal.write.Statement;
import io.colql.internal.write.Writer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The engine behind a public table. It puts the parts together, and keeps the list of indexes. */
public final class Table<T> {
    private final Scope.Context<T> context;
    private final Rebuilder rebuilder;
    private final Writer<T> writer;
    private final @Nullable Expiry<T> expiry;
    private volatile Supplier<@Nullable Instant> sourceMoment = () -> null;

    public Table(
            Shape<T> shape,
            List<IndexDefinition> indexes,
            RetentionRule retention,
            RebuildSettings rebuilds,
            int scanThreads,
            List<QueryListener> listeners) {
        Version first = new Version(shape.newStore().toStore(), List.of(), 0, 0);
        for (IndexDefinition definition : indexes) {
            first = first.plus(new IndexHandle(definition));
        }
        Publisher publisher = new Publisher(first);
        this.rebuilder = new Rebuilder(shape.table(), rebuilds, publisher);
        this.context = new Scope.Context<>(
                shape,
                new QueryMonitor(shape, rebuilds.ticker(), listeners),
                rebuilder,
                scanThreads,
                retention.bind(shape, rebuilds.ticker()));
        this.writer = new Writer<>(context, publisher, rebuilds.ticker());
        for (Index index : first.indexes()) {
            rebuilder.register(index.handle());
            rebuilder.created(index, first.store());
        }
        this.expiry = Expiry.start(writer, retention, rebuilds.ticker());
    }

    public Shape<T> shape() {
        return context.shape();
    }

    /** Returns the scope of the table itself, for reading its current version and for writing the next. */
    public Writer<T> writer() {
        return writer;
    }

    public Rebuilder rebuilder() {
        return rebuilder;
    }

    /** Returns what applies the table's retention, if it has one. */
    public @Nullable Expiry<T> expiry() {
        return expiry;
    }

    public Retention retention() {
        return context.retention();
    }

    /** Returns the newest moment at which it is known to have held all that a feed's source had, if there is one. */
    public @Nullable Instant sourceMoment() {
        return sourceMoment.get();
    }

    /** Sets who knows that moment: a follower, or the snapshot that was restored. */
    public void takeSourceMomentFrom(Supplier<@Nullable Instant> keeper) {
        sourceMoment = keeper;
    }

    public Version version() {
        return writer.version();
    }

    /** Returns a scope that stays on one version. */
    public Scope<T> pin(Version version) {
        return new Pinned<>(writer, version, null);
    }

    /** Adds a source's rows, all or none, and returns their number. */
    public long append(Consumer<RowSink> source) {
        return writer.execute(Statement.unplanned(
                context.monitor(), "insert", draft -> EditorSink.load(context, draft.editor(), source)));
    }

    /** Replaces all rows with a source's, and returns their number. */
    public long replace(Consumer<RowSink> source) {
        return writer.replaceRows(editor -> EditorSink.load(context, editor, source));
    }

    public void createIndex(IndexKind kind, Term column) {
        writer.addIndex(new IndexHandle(IndexDefinition.of(shape(), kind, column)));
        Cascade.retry(writer);
    }

    /** Returns whether there was such an index. */
    public boolean dropIndex(IndexKind kind, Term column) {
        IndexKey key = IndexDefinition.keyOf(shape(), kind, column);
        if (kind == IndexKind.UNIQUE && key.isOn(shape().key())) {
            throw new ColqlException(
                    ErrorCode.INVALID_INDEX,
                    shape().table(),
                    key.name(),
                    "the index of the table's key cannot be dropped",
                    null);
        }
        boolean wasThere = writer.maintain(draft -> {
                    List<Index> indexes = new ArrayList<>(draft.version().indexes());
                    boolean dropped = indexes.removeIf(
                            index -> index.kind() == kind && index.key().equals(key));
                    draft.alter(version -> version.withIndexes(indexes));
                    return dropped ? 1 : 0;
                })
                > 0;
        Cascade.retry(writer);
        return wasThere;
    }

    public void rebuildIndexes() {
        writer.checkNotWriting();
        version().indexes().forEach(index -> rebuilder.rebuildNow(index.handle()));
    }

    public Map<String, SchedulerDecision> requestRebuild() {
        writer.checkNotWriting();
        Map<String, SchedulerDecision> decisions = new LinkedHashMap<>();
        for (Index index : version().indexes()) {
            SchedulerDecision decision = rebuilder.request(index.handle()).decision();
            if (decision != SchedulerDecision.NONE) {
                decisions.put(index.handle().name(), decision);
            }
        }
        return Collections.unmodifiableMap(decisions);
    }

    public TableDiagnostics diagnostics() {
        return TableReport.of(context, version(), writer.publisher().derivation());
    }
}
