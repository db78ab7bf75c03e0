package io.colql.internal.version;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The versions that several tables had at one moment. */
public final class Moment {
    private final List<Publisher> tables;
    private final Version[] versions;
    private final Lockstep.@Nullable State[] states;
    private final BitSet wentBack = new BitSet(0);

    private Moment(List<Publisher> tables) {
        this.tables = tables;
        this.versions = new Version[tables.size()];
        this.states = new Lockstep.State[tables.size()];
    }

    /**
     * Returns the latest moment that the tables share, and takes no lock. It reads all their versions twice: if none
     * has changed, they were all current between the two passes. A pass takes far less time than a write, so a third
     * is seldom needed.
     */
    public static Moment of(List<Publisher> tables) {
        Moment moment = new Moment(tables);
        moment.read();
        while (moment.read()) {
            Thread.onSpinWait();
        }
        moment.goBackWhereOutOfStep();
        return moment;
    }

    /** Returns whether anything differs from the pass before. */
    @SuppressWarnings("ReferenceEquality")
    private boolean read() {
        boolean changed = false;
        for (int i = 0; i < versions.length; i++) {
            Version version = tables.get(i).current();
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
        return wentBack.get(tables.indexOf(table));
    }

    /** Returns a table's version, or null if it is not among the tables. */
    public @Nullable Version versionOf(Publisher table) {
        int index = tables.indexOf(table);
        return index < 0 ? null : versions[index];
    }
}
