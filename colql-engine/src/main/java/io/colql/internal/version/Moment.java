package io.colql.internal.version;

import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The versions that several tables had at one moment.
 *
 * <p>A materialized view brings its sources along. If the moment is a past one for any of those, and the view has gone
 * on since, its rows are computed for that moment when they are first asked for.
 */
public final class Moment {
    private final List<Publisher> tables;
    private final Version[] versions;
    private final Lockstep.@Nullable State[] states;
    private final BitSet wentBack = new BitSet(0);

    private final Function<Publisher, Version> latest;

    /** The views whose versions are known to fit those of their sources. Guarded by this, as are those versions. */
    private final BitSet settled = new BitSet(0);

    private Moment(List<Publisher> tables, Function<Publisher, Version> latest) {
        this.tables = tables;
        this.latest = latest;
        this.versions = new Version[tables.size()];
        this.states = new Lockstep.State[tables.size()];
    }

    /**
     * Returns the latest moment that the tables share, and takes no lock. It reads all their versions twice: if none
     * has changed, they were all current between the two passes. A pass takes far less time than a write, so a third
     * is seldom needed.
     */
    public static Moment of(List<Publisher> tables) {
        return of(tables, Publisher::current);
    }

    /** Returns the moment that the tables will share once a write is published, given their versions then. */
    public static Moment of(List<Publisher> tables, Function<Publisher, Version> latest) {
        Moment moment = new Moment(withSources(tables), latest);
        moment.read();
        while (moment.read()) {
            Thread.onSpinWait();
        }
        moment.goBackWhereOutOfStep();
        return moment;
    }

    /** Returns the tables, and all that the views among them come from. */
    public static List<Publisher> withSources(List<Publisher> tables) {
        List<Publisher> all = new ArrayList<>(tables);
        for (int i = 0; i < all.size(); i++) {
            Derivation view = all.get(i).derivation();
            if (view != null) {
                view.sources().stream().filter(source -> !all.contains(source)).forEach(all::add);
            }
        }
        return all;
    }

    /** Returns whether anything differs from the pass before. */
    @SuppressWarnings("ReferenceEquality")
    private boolean read() {
        boolean changed = false;
        for (int i = 0; i < versions.length; i++) {
            Version version = latest.apply(tables.get(i));
            Lockstep lockstep = tables.get(i).lockstep();
            Lockstep.State state = lockstep == null ? null : lockstep.state();
            changed |= version != versions[i] || state != states[i];
            versions[i] = version;
            states[i] = state;
        }
        return changed;
    }

    @SuppressWarnings("ReferenceEquality")
    private void goBackWhereOutOfStep() {
        for (int i = 0; i < states.length; i++) {
            Lockstep.State state = states[i];
            if (state != null && !state.past().isEmpty()) {
                List<Publisher> known = new ArrayList<>();
                for (int other = i; other < states.length; other++) {
                    if (states[other] == state) {
                        states[other] = null;
                        known.add(tables.get(other));
                    }
                }
                known.removeIf(table -> !state.knows(table));
                Map<Publisher, Version> past = known.size() < 2 ? null : state.momentOf(known);
                if (past != null) {
                    known.forEach(table -> goBack(tables.indexOf(table), Objects.requireNonNull(past.get(table))));
                }
            }
        }
    }

    private void goBack(int table, Version then) {
        wentBack.set(table, then.sequence() != versions[table].sequence());
        versions[table] = then.orRebuilt(versions[table]);
    }

    /** Returns whether one of the tables had newer rows already, which another lacked the moment of. */
    public boolean isPast(Publisher table) {
        versionOf(table);
        synchronized (this) {
            return wentBack.get(tables.indexOf(table));
        }
    }

    /** Returns a table's version, or null if it is not among the tables. */
    public @Nullable Version versionOf(Publisher table) {
        int index = tables.indexOf(table);
        Derivation view = table.derivation();
        return index < 0 ? null : view == null ? versions[index] : settle(index, view);
    }

    private synchronized Version settle(int index, Derivation view) {
        if (!settled.get(index)) {
            List<Version> sources = view.sources().stream()
                    .map(source -> Objects.requireNonNull(versionOf(source)))
                    .toList();
            List<Store> basis = versions[index].view().basis();
            boolean fits = basis.isEmpty()
                    ? view.sources().stream().noneMatch(this::isPast)
                    : basis.equals(sources.stream().map(Version::store).toList());
            if (!fits) {
                versions[index] = view.versionAt(sources);
                wentBack.set(index);
            }
            settled.set(index);
        }
        return versions[index];
    }
}
