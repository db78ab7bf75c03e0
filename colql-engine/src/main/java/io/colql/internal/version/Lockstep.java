package io.colql.internal.version;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tables that follow one database, and the moments of it that they share.
 *
 * <p>Tables that are <b>in step</b> publish each transaction together, so their current versions show one moment.
 * Before a table falls out of step, to reload or because it has stopped, the versions of all tables in step are kept as
 * a past moment. A read of several tables takes their current versions if all are in step, and otherwise the latest
 * past moment that has them all. A past moment is dropped once its tables are in step again.
 */
public final class Lockstep {
    /** @param past newest first */
    record State(Set<Publisher> inStep, List<Map<Publisher, Version>> past) {
        /** A table that has never been in step shares no moment with the others. */
        boolean knows(Publisher table) {
            return inStep.contains(table) || past.stream().anyMatch(moment -> moment.containsKey(table));
        }

        /** Returns the versions to read some known tables in, or null for their current ones. */
        @Nullable
        Map<Publisher, Version> momentOf(Collection<Publisher> tables) {
            return inStep.containsAll(tables)
                    ? null
                    : past.stream()
                            .filter(moment -> moment.keySet().containsAll(tables))
                            .findFirst()
                            .orElse(null);
        }
    }

    private volatile State state = new State(Set.of(), List.of());

    State state() {
        return state;
    }

    /** Returns whether some table is out of step with others. */
    public boolean hasPast() {
        return !state.past().isEmpty();
    }

    /**
     * Runs an action that brings these tables to the same moment, and so puts any others out of step. The caller holds
     * this object's monitor, under which it has made sure that no table among them is about to {@link #leave}.
     */
    public void advance(Set<Publisher> tables, Runnable publish) {
        if (tables.equals(state.inStep())) {
            publish.run();
            return;
        }
        keepOnlyInStep(tables);
        for (Publisher table : tables) {
            table.setLockstep(this);
        }
        State next = new State(Set.copyOf(tables), withoutCovered(tables, state.past()));
        publish.run();
        state = next;
    }

    /** Puts a table out of step, before it changes alone. */
    public static void leave(Publisher table) {
        Lockstep lockstep = table.lockstep();
        if (lockstep != null) {
            synchronized (lockstep) {
                Set<Publisher> others = new HashSet<>(lockstep.state.inStep());
                others.remove(table);
                lockstep.keepOnlyInStep(others);
            }
        }
    }

    /** Takes a table that no longer follows the database out of all its moments. */
    public static void forget(Publisher table) {
        Lockstep lockstep = table.lockstep();
        if (lockstep != null) {
            synchronized (lockstep) {
                Set<Publisher> inStep = new HashSet<>(lockstep.state.inStep());
                inStep.remove(table);
                List<Map<Publisher, Version>> past = new ArrayList<>();
                for (Map<Publisher, Version> moment : lockstep.state.past()) {
                    past.add(new HashMap<>(moment));
                    past.get(past.size() - 1).remove(table);
                }
                lockstep.state = new State(inStep, withoutCovered(inStep, past));
                table.setLockstep(null);
            }
        }
    }

    private void keepOnlyInStep(Set<Publisher> tables) {
        Set<Publisher> staying = new HashSet<>(state.inStep());
        if (staying.retainAll(tables)) {
            Map<Publisher, Version> now = new HashMap<>();
            state.inStep().forEach(table -> now.put(table, table.current()));
            List<Map<Publisher, Version>> past = new ArrayList<>(List.of(now));
            past.addAll(state.past());
            state = new State(staying, withoutCovered(staying, past));
        }
    }

    /** Drops the moments that no read would take, since a later one has all their tables. */
    private static List<Map<Publisher, Version>> withoutCovered(
            Set<Publisher> inStep, List<Map<Publisher, Version>> past) {
        List<Map<Publisher, Version>> kept = new ArrayList<>();
        for (Map<Publisher, Version> moment : past) {
            Set<Publisher> tables = moment.keySet();
            if (tables.size() > 1
                    && !inStep.containsAll(tables)
                    && kept.stream().noneMatch(later -> later.keySet().containsAll(tables))) {
                kept.add(moment);
            }
        }
        return kept;
    }
}
