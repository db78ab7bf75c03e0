package io.colql.internal.track;

import io.colql.internal.storage.Store;
import io.colql.internal.version.Lockstep;
import io.colql.internal.version.Moment;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import io.colql.internal.write.Cascade;
import io.colql.internal.write.Commit;
import io.colql.internal.write.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a view or a watch reads, and the moment of them that it shows. That is the moment that its query
 * would read: the present, or a past one while a table that follows a database is out of step with another.
 *
 * <p>It is guarded by the lock of its {@link Dependent}.
 */
public final class Sources {
    private final List<Writer<?>> tables;
    private final List<Publisher> publishers;
    private final List<Publisher> underlying;

    /** For each table, the rows that it is held at, or null if it is followed. */
    private final @Nullable Store[] held;

    /** True from the start, so that no change of the moment goes unnoticed while the first write is under way. */
    private volatile boolean isBehind = true;

    public Sources(List<Writer<?>> tables) {
        this.tables = tables;
        this.publishers = tables.stream().map(Writer::publisher).toList();
        this.underlying = Moment.withSources(publishers);
        this.held = new Store[tables.size()];
    }

    public List<Writer<?>> tables() {
        return tables;
    }

    public List<Publisher> publishers() {
        return publishers;
    }

    public boolean isBehind() {
        return isBehind;
    }

    /** Returns whether a reader may want a past moment of any table that these come from. */
    public boolean havePast() {
        for (int i = 0; i < underlying.size(); i++) {
            Lockstep lockstep = underlying.get(i).lockstep();
            if (lockstep != null && lockstep.hasPast()) {
                return true;
            }
        }
        return false;
    }

    /** Moves on to the moment after a write. */
    public Transition advance(Cascade write) {
        Moment moment = tables.size() > 1 && havePast() ? Moment.of(publishers, write::versionOf) : null;
        Map<Object, Version> before = new HashMap<>(tables.size());
        Map<Object, Version> after = new HashMap<>(tables.size());
        Map<Object, Commit> commits = new HashMap<>(tables.size());
        boolean isReset = false;
        boolean anyHeld = false;
        for (int i = 0; i < held.length; i++) {
            Writer<?> table = tables.get(i);
            Commit commit = write.commitOf(table.publisher());
            Version version = write.versionOf(table.publisher());
            Store shown = held[i] != null ? held[i] : (commit == null ? version : commit.before()).store();
            if (moment != null && moment.isPast(table.publisher())) {
                version = Objects.requireNonNull(moment.versionOf(table.publisher()));
                commit = null;
                isReset |= !version.store().equals(shown);
                held[i] = version.store();
                anyHeld = true;
            } else {
                isReset |= held[i] != null || (commit != null && commit.isReset());
                held[i] = null;
            }
            before.put(table, commit == null ? version : commit.before());
            after.put(table, version);
            if (commit != null) {
                commits.put(table, commit);
            }
        }
        isBehind = anyHeld;
        return new Transition(before, after, commits, isReset);
    }

    /** Returns the versions of the tables, in their order, by their scopes. */
    public Map<Object, Version> byScope(List<Version> versions) {
        Map<Object, Version> all = new HashMap<>();
        for (int i = 0; i < tables.size(); i++) {
            all.put(tables.get(i), versions.get(i));
        }
        return all;
    }
}
