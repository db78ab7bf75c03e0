package io.colql.internal.relation;

import io.colql.internal.expression.Operator;
import io.colql.internal.filter.CellCriterion;
import io.colql.internal.filter.Combination;
import io.colql.internal.filter.ComparisonKind;
import io.colql.internal.filter.Criteria;
import io.colql.internal.filter.Criterion;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Junction;
import io.colql.internal.filter.OperandFilter;
import io.colql.internal.filter.RowTest;
import io.colql.internal.operand.Operand;
import io.colql.internal.plan.Plan;
import io.colql.internal.plan.Planner;
import io.colql.internal.scan.Scan;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Tuning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plans conditions on other tables. Testing one costs a search there for each row here. Where it is cheaper, the planner
 * finds the keys that meet it there first. They then stand for the condition, and a few of them become an ordinary
 * {@code in}, which this table's indexes can serve.
 */
public final class JoinPlanner {
    /** The rows that are tested to tell what share of all rows meets a condition. */
    private static final int SAMPLE = 256;

    /** A sample that searches other tables is smaller where less is at stake. */
    private static final int SEARCHES_PER_SAMPLED_ROW = 4096;

    /** Keys become an {@code in} if there is at most one for this many rows. */
    private static final int ROWS_PER_KEY = Tuning.CANDIDATE_COST * 2;

    /** Each join takes a pass over the whole condition, which may be very wide, so only so many are weighed. */
    private static final int MOST_JOINS = 16;

    private JoinPlanner() {}

    /**
     * What some conditions ask of one other table.
     *
     * @param replaced the conditions that say no more than the join does
     */
    private record Join(Exists exists, Exists.Cells cells, List<Criterion> replaced) {
        long cost() {
            return costOf(cells.other.plainPlan());
        }
    }

    /** Returns a plan of the same rows. It may read other tables, and a sample of this one. */
    public static Plan improve(Plan plain) {
        if (!plain.evaluator().readsOtherTables() || rowsOf(plain) <= Tuning.FEW_CANDIDATES) {
            return plain;
        }
        Plan plan = plain;
        List<Visit> reversed = new ArrayList<>();
        for (Join join : joinsOf(plain)) {
            if (isWorthIt(join, plan)
                    && !join.cells.rows.reader().canOverflow()
                    && !join.cells.rows.whole().hasOverflows()) {
                plan = with(join, plan, reversed);
            }
        }
        for (Visit visit : reversed) {
            visit.noteReversed(plan);
        }
        return plan;
    }

    /** Returns the joins of a plan's condition, the cheapest first. */
    private static List<Join> joinsOf(Plan plan) {
        Criterion all = plan.goal().criterion();
        Set<Link> links = new LinkedHashSet<>();
        List<Join> joins = new ArrayList<>();
        for (Criterion part : Criteria.conjunctsOf(all)) {
            if (Criteria.requiredTrue(part) instanceof Exists exists && joins.size() < MOST_JOINS) {
                joins.add(new Join(exists, (Exists.Cells) plan.evaluator().cellsOf(exists), List.of(part)));
            }
        }
        all.forEachOperand(operand -> {
            if (operand instanceof Lookup lookup && links.size() < MOST_JOINS) {
                links.add(firstLinkOf(lookup));
            }
        });
        for (Link link : links) {
            Function<Operand, @Nullable Operand> there = operand -> beyond(link, operand);
            Criterion implied = Criteria.implied(all, there);
            if (implied != null) {
                String table = link.other().shape().table();
                String name =
                        table + " by " + link.keys().stream().map(Operand::name).collect(Collectors.joining(", "));
                Exists exists = new Exists(
                        table,
                        "exists in " + name,
                        new Related(name, link, implied, List.of(), Related.NO_LIMIT),
                        all,
                        true);
                List<Criterion> replaced = Criteria.conjunctsOf(all).stream()
                        .filter(part -> Criteria.movesWhole(part, there))
                        .toList();
                joins.add(new Join(exists, (Exists.Cells) plan.evaluator().cellsOf(exists), replaced));
            }
        }
        joins.sort(Comparator.comparingLong(Join::cost));
        return joins;
    }

    /** A look-up by a key that is itself looked up starts with the link of that one. */
    private static Link firstLinkOf(Lookup lookup) {
        return lookup.link().keys().get(0) instanceof Lookup key ? firstLinkOf(key) : lookup.link();
    }

    /** Returns what an operand is in the table at the far end of a link, or null if it needs more than that row. */
    private static @Nullable Operand beyond(Link link, Operand operand) {
        if (!(operand instanceof Lookup lookup)) {
            return null;
        }
        if (lookup.link().equals(link)) {
            return lookup.value();
        }
        List<Operand> keys = new ArrayList<>();
        for (Operand key : lookup.link().keys()) {
            Operand moved = beyond(link, key);
            if (moved == null) {
                return null;
            }
            keys.add(moved);
        }
        String table = link.other().shape().table();
        Link rest = new Link(keys, lookup.link().other(), lookup.link().otherKeys());
        return new Lookup(table, lookup.name(), new ForeignRow(table, lookup.name(), rest), lookup.value());
    }

    private static boolean isWorthIt(Join join, Plan plan) {
        long searches = join.cost() / Tuning.CANDIDATE_COST;
        if (!join.cells.rows.visit().canProbe() || searches <= Math.min(SAMPLE, rowsOf(plan))) {
            return true;
        }
        double rows = (double) rowsOf(plan);
        if ((double) searches > rows) {
            return false;
        }
        Planner.Goal goal = plan.goal();
        if (plan.access() != null && plan.walk() == null) {
            return true;
        }
        if (goal.needed() < searches && (goal.order().isEmpty() || plan.walk() != null)) {
            // It stops once it has enough, which is soon if many rows match.
            int sample = (int) Math.min(SAMPLE, SAMPLE / 16 + searches / SEARCHES_PER_SAMPLED_ROW);
            rows = Math.min(rows, (double) goal.needed() / shareOf(plan, sample, part -> true));
        }
        return (double) searches <= rows * Math.max(shareOf(plan, SAMPLE, JoinPlanner::isCheap), 1.0 / SAMPLE);
    }

    /** Returns whether a test comes before any search of another table. */
    private static boolean isCheap(Filter part) {
        if (part instanceof Junction junction) {
            return junction.parts().stream().allMatch(JoinPlanner::isCheap);
        }
        if (!(part instanceof OperandFilter test)) {
            return true;
        }
        List<Object> tables = new ArrayList<>(0);
        test.operand().forEachTable(tables::add);
        return tables.isEmpty() || (test.source() instanceof RowTest keys && keys.isSettled());
    }

    /** Returns about what share of the rows passes some of a plan's tests. */
    private static double shareOf(Plan plan, int sample, Predicate<Filter> counts) {
        Store store = plan.version().store();
        List<Filter> tests = plan.filter().conjuncts().stream().filter(counts).toList();
        if (tests.isEmpty()) {
            return 1;
        }
        int[] rows = new int[Math.min(sample, store.rowLimit())];
        Arrays.setAll(rows, i -> (int) ((long) i * store.rowLimit() / rows.length));
        return (double) new Scan(store, new Junction(true, tests)).matchesAmong(rows).length / rows.length;
    }

    private static Plan with(Join join, Plan plan, List<Visit> reversed) {
        RelatedRows<Boolean> rows = join.cells.rows;
        Link link = join.exists.related().link();
        KeyMap keys = rows.whole().keys();
        plan.evaluator().note(rows.visit());
        List<Criterion> parts = new ArrayList<>(Criteria.conjunctsOf(plan.goal().criterion()));
        parts.removeAll(new HashSet<>(join.replaced));
        boolean listed = Link.stored(link.keys()) != null
                && keys.size() <= Math.max(Tuning.FEW_CANDIDATES, plan.version().liveRows() / ROWS_PER_KEY);
        if (listed) {
            KeyReader back = new KeyReader(link.otherKeys(), rows.other().evaluator(), link.keys(), plan.evaluator());
            String label = "in keys of " + link.other().shape().table();
            for (int part = 0; part < link.keys().size(); part++) {
                parts.add(among(link.keys().get(part), back.translate(part, keys.keys(part)), label));
            }
            reversed.add(rows.visit());
        }
        if (!listed || link.keys().size() > 1) {
            parts.add(among(join.exists, CellSet.range(1, 1), Operator.EQ.label()));
        }
        Planner.Goal goal = plan.goal();
        return Planner.plan(
                plan.version(),
                plan.evaluator(),
                new Planner.Goal(
                        Combination.of(true, parts),
                        goal.order(),
                        goal.start(),
                        goal.needed(),
                        goal.hasCallback(),
                        goal.countOnly()));
    }

    /** Returns the condition that an operand has one of some keys. Zero has two cells among floating numbers. */
    static CellCriterion among(Operand operand, CellSet keys, String label) {
        boolean hasZero = operand.codec().encoding() == Encoding.FLOATING && keys.contains(0);
        CellSet cells = hasZero ? CellSet.union(List.of(keys, CellSet.range(-1, 0))) : keys;
        return new CellCriterion(operand, cells, false, ComparisonKind.EQUALITY, label);
    }

    /** Returns how many rows a plan tests at most. */
    private static long rowsOf(Plan plan) {
        return plan.access() == null && plan.walk() == null ? plan.version().liveRows() : plan.candidateRows(0);
    }

    /** Returns as many rows as a scan would get through in the time that a plan takes. */
    private static long costOf(Plan plan) {
        return plan.access() == null ? rowsOf(plan) : rowsOf(plan) * Tuning.CANDIDATE_COST;
    }
}
