package io.colql.internal.view;

import io.colql.internal.execute.BoundGroups;
import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.Scope;
import io.colql.internal.execute.Selection;
import io.colql.internal.execute.VersionSet;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.scan.ListCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.Encoding;
import io.colql.internal.track.KeyValues;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The content of a view that has a row for each group.
 *
 * <p>If all its aggregates can give a row back, it keeps {@link RunningGroups}, and a write costs what its own rows do.
 * Otherwise it keeps nothing, and runs the query on the rows of the groups that a write touches.
 */
final class GroupedRows<T> implements Content {
    private final Scope<T> table;
    private final QuerySpec<T> query;
    private final BoundGroups groups;
    private final @Nullable RunningGroups running;
    private boolean searched;

    GroupedRows(Scope<T> table, QuerySpec<T> query, BoundGroups groups) {
        this.table = table;
        this.query = query;
        this.groups = groups;
        this.running = canRun(groups) ? new RunningGroups(groups.keys(), groups.aggregates()) : null;
    }

    /** Keys that are equal and yet differ, as 0.0 and -0.0 do, take their value from the group's first row. */
    private static boolean canRun(BoundGroups groups) {
        return groups.aggregates().stream().allMatch(RunningAggregate::exists)
                && groups.keys().stream()
                        .map(key -> key.codec().encoding())
                        .noneMatch(encoding -> encoding == Encoding.FLOATING || encoding == Encoding.DETAILED);
    }

    /** Returns whether a write may make it read the rows of a group. */
    static boolean searches(BoundGroups groups) {
        return !canRun(groups) || groups.aggregates().stream().anyMatch(RunningAggregate::isExtreme);
    }

    @Override
    public void putAll(VersionSet versions, ViewEditor view) {
        Selection<T> rows = versions.select(table, query);
        if (running == null) {
            put(groups.build(rows), view);
        } else {
            groups.unfold(
                    versions.evaluatorOf(table),
                    rows.cursor(),
                    versions.of(table).liveRows(),
                    running::add);
            put(running.takeTouched(versions.evaluatorOf(table)), view);
        }
    }

    @Override
    public void update(int[] affected, VersionSet before, VersionSet after, ViewEditor view) {
        RunningGroups totals = running == null ? new RunningGroups(groups.keys(), List.of()) : running;
        unfold(after, affected, totals::add);
        unfold(before, affected, totals::remove);
        RunningGroups.Touched touched = totals.takeTouched(after.evaluatorOf(table));
        int[] lost = running == null ? touched.all() : touched.withLostExtremes();
        searched = lost.length > 0;
        if (searched) {
            KeyValues keys = new KeyValues(groups.keys());
            keys.addGroups(touched, lost);
            // This may find other groups too, but each that it finds, it finds whole.
            Selection<T> rows = after.select(table, query.and(keys.criterion()));
            if (running == null) {
                put(groups.build(rows), view);
            } else {
                groups.unfold(after.evaluatorOf(table), rows.cursor(), 0, running::findLostExtremes);
            }
        }
        if (running != null && put(touched.withRows(), view) == touched.store().rowLimit()) {
            return;
        }
        view.removeUnlessPut(touched, touched.all());
    }

    private void unfold(VersionSet versions, int[] affected, BiConsumer<Evaluator, Runs> action) {
        int[] rows = versions.matchesAmong(table, query, affected);
        if (rows.length > 0) {
            groups.unfold(versions.evaluatorOf(table), new ListCursor(rows), rows.length, action);
        }
    }

    /** Returns how many of the groups it put. */
    private int put(Evaluator found, ViewEditor view) {
        int[] kept = groups.kept(found);
        view.put(found, kept);
        return kept.length;
    }

    @Override
    public boolean searched() {
        return searched;
    }

    @Override
    public boolean isWasteful(int rows) {
        return running != null && running.isWasteful(rows);
    }

    @Override
    public long bytes() {
        return running == null ? 0 : running.bytes();
    }
}
