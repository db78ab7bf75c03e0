package io.colql.internal.track;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.compute.Formula;
import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.Scope;
import io.colql.internal.execute.VersionSet;
import io.colql.internal.operand.Alias;
import io.colql.internal.operand.Element;
import io.colql.internal.operand.Operand;
import io.colql.internal.relation.Link;
import io.colql.internal.relation.Lookup;
import io.colql.internal.relation.RelatedValue;
import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Store;
import io.colql.internal.write.Commit;
import io.colql.internal.write.Writer;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a query reads of one table: some of its columns and, by look-ups and relations, the footprints in other tables.
 *
 * <p>A row is <b>affected</b> by a write if it came or went, if one of those columns changed in it, or if its key for
 * a link is one that an affected row at the link's far end had before the write or has after it.
 */
public final class Footprint {
    private final Writer<?> table;
    private final BitSet columns = new BitSet();
    private final Map<Link, Footprint> links = new LinkedHashMap<>();

    /** The tables that an operand reads by other means than a link. A change to one may affect any row. */
    private final Set<Writer<?>> unlinked = new LinkedHashSet<>();

    /** Whether it is reached by a relation, which searches it for keys that are not its own. */
    private boolean isRelated;

    private Footprint(Writer<?> table) {
        this.table = table;
    }

    /** Returns the footprint of a query and some more operands, or fails if it reads a snapshot or a transaction. */
    public static Footprint of(Scope<?> table, QuerySpec<?> query, List<? extends Operand> operands) {
        Footprint root = new Footprint(writerOf(table));
        query.forEachOperand(root::add);
        operands.forEach(root::add);
        return root;
    }

    private static Writer<?> writerOf(Object table) {
        if (table instanceof Writer<?> writer) {
            return writer;
        }
        String detail = "a snapshot never changes and a transaction ends, so neither can be watched or materialized; "
                + "query the table itself";
        throw new ColqlException(
                ErrorCode.INVALID_QUERY, ((Scope<?>) table).shape().table(), null, detail, null);
    }

    private void add(Operand operand) {
        operand.addColumns(columns);
        if (tablesOf(List.of(operand)).isEmpty()) {
            return;
        }
        List<Operand> here = inputsOf(operand);
        if (operand instanceof Lookup lookup) {
            here = lookup.link().keys();
            across(lookup.link()).add(lookup.value());
        } else if (operand instanceof RelatedValue value) {
            Footprint there = across(value.related().link());
            there.isRelated = true;
            value.related().forEachOperand(there::add);
            value.values().forEach(there::add);
        } else if (tablesOf(here).size() < tablesOf(List.of(operand)).size()) {
            operand.forEachTable(other -> unlinked.add(writerOf(other)));
        }
        here.forEach(this::add);
    }

    private static List<Operand> inputsOf(Operand operand) {
        if (operand instanceof Formula formula) {
            return formula.inputs();
        } else if (operand instanceof AggregateOperand aggregate) {
            return aggregate.inputs();
        } else if (operand instanceof Alias alias) {
            return List.of(alias.operand());
        }
        return operand instanceof Element element ? List.of(element.collection()) : List.of();
    }

    private static List<Object> tablesOf(List<Operand> operands) {
        List<Object> tables = new ArrayList<>();
        operands.forEach(operand -> operand.forEachTable(tables::add));
        return tables;
    }

    private Footprint across(Link link) {
        Footprint there = links.computeIfAbsent(link, unused -> new Footprint(writerOf(link.other())));
        link.otherKeys().forEach(there::add);
        return there;
    }

    /** Adds values of groups, which are made from operands of the rows that it has. They may look into tables again. */
    public void addOfGroups(List<Operand> values, List<Operand> ofRows) {
        for (Operand value : values) {
            if (!ofRows.contains(value)) {
                boolean looksUp = value instanceof Lookup || value instanceof RelatedValue;
                // A value that is linked by the group's keys alone is the same for each of the group's rows.
                if (looksUp && ((Formula) value).inputs().stream().noneMatch(Footprint::hasAggregate)) {
                    add(value);
                } else if (looksUp) {
                    value.forEachTable(other -> unlinked.add(writerOf(other)));
                } else {
                    addOfGroups(inputsOf(value), ofRows);
                }
            }
        }
    }

    /** An element is no value of a row either. */
    private static boolean hasAggregate(Operand operand) {
        return operand instanceof AggregateOperand
                || operand instanceof Element
                || inputsOf(operand).stream().anyMatch(Footprint::hasAggregate);
    }

    /** Returns whether following a write may have searched one of the tables. */
    public boolean isSearchedFor(Transition write) {
        for (Footprint there : links.values()) {
            if (there.isRelated || write.commits().containsKey(there.table) || there.isSearchedFor(write)) {
                return true;
            }
        }
        return false;
    }

    /** Makes any change to one of its own table's rows count. */
    public Footprint withAllColumns() {
        columns.set(0, table.shape().columns().size());
        return this;
    }

    /** Returns the different tables that it reaches, its own first. */
    public List<Writer<?>> tables() {
        Set<Writer<?>> all = new LinkedHashSet<>(List.of(table));
        links.values().forEach(there -> all.addAll(there.tables()));
        all.addAll(unlinked);
        return List.copyOf(all);
    }

    /** Passes on each table with the operands that its rows are searched by, to follow a link one way or the other. */
    public void forEachSearch(BiConsumer<Writer<?>, List<Operand>> action) {
        links.forEach((link, there) -> {
            action.accept(table, link.keys());
            if (there.isRelated) {
                action.accept(there.table, link.otherKeys());
            }
            there.forEachSearch(action);
        });
    }

    /**
     * Returns the ids of at least the affected rows, ascending; or null if they may be any. Each is a row before the
     * write, after it, or both.
     */
    public int @Nullable [] affectedRows(Transition write, VersionSet before, VersionSet after) {
        if (!unlinked.isEmpty()
                && !Collections.disjoint(unlinked, write.commits().keySet())) {
            return null;
        }
        IntArrayList rows = new IntArrayList();
        Commit commit = write.commits().get(table);
        if (commit != null) {
            addChangedRows(commit, rows);
        }
        for (Map.Entry<Link, Footprint> link : links.entrySet()) {
            Footprint there = link.getValue();
            int[] others = there.affectedRows(write, before, after);
            if (others == null) {
                return null;
            }
            if (others.length > 0) {
                KeyValues keys = new KeyValues(link.getKey().keys());
                for (VersionSet side : List.of(before, after)) {
                    keys.addLinked(
                            side.evaluatorOf(there.table),
                            link.getKey().otherKeys(),
                            side.liveAmong(there.table, others));
                }
                // A row whose own key changed is affected anyway, so the version after is enough to search.
                int[] found = after.rowsWhere(table, keys.criterion());
                rows.addElements(rows.size(), found);
            }
        }
        return RowIds.distinct(rows, after.of(table).store().rowLimit());
    }

    private void addChangedRows(Commit commit, IntArrayList out) {
        Store before = commit.before().store();
        Store after = commit.after().store();
        boolean readsAllChanges = true;
        for (int column = 0; column < after.columnCount(); column++) {
            readsAllChanges &= columns.get(column) || after.column(column).equals(before.column(column));
        }
        for (int i = 0; i < commit.touched().size(); i++) {
            int row = commit.touched().getInt(i);
            if (row < before.rowLimit() && (readsAllChanges || !after.isLive(row) || differs(commit, row))) {
                out.add(row);
            }
        }
        for (int row = before.rowLimit(); row < after.rowLimit(); row++) {
            if (after.isLive(row)) {
                out.add(row);
            }
        }
    }

    /** Returns whether one of the columns differs in a row that both versions of a commit have. */
    public boolean differs(Commit commit, int row) {
        for (int column = columns.nextSetBit(0); column >= 0; column = columns.nextSetBit(column + 1)) {
            ColumnData then = commit.before().store().column(column);
            ColumnData now = commit.after().store().column(column);
            if (then.equals(now)) {
                continue;
            }
            boolean wasNull = then.isNull(row);
            if (wasNull != now.isNull(row)
                    || (!wasNull && (then.cell(row) != now.cell(row) || then.detail(row) != now.detail(row)))) {
                return true;
            }
        }
        return false;
    }
}
