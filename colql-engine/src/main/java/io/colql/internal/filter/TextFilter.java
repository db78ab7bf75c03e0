package io.colql.internal.filter;

import io.colql.internal.language.Alphabet;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Scratch;
import io.colql.internal.storage.ValuePool;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Tests interned values by their content. Where values repeat, a scan tests each different one once. */
public final class TextFilter implements OperandFilter {
    private static final long COST = 1024;
    /** With at most one value for this many rows, all values are tested at once, needed or not. */
    private static final int FEW_VALUES = 64;

    /** Testing a row's value where it lies costs about as much as testing this many values that lie side by side. */
    private static final int ROW_COST = 8;

    /** Testing a value of more bytes costs more than remembering the answer. */
    private static final int SHORT_BYTES = 512;

    private final TextCriterion criterion;
    private final CellSource source;
    private final int rowLimit;
    private final BytesPredicate matcher;

    private final AtomicLong rowsTested = new AtomicLong();

    /** By code, the answers for long computed values, which cannot be tested in bulk and which many rows may share. */
    private final Map<Integer, Boolean> ofLongValues = new ConcurrentHashMap<>();

    private @Nullable CellFilter codes;
    private volatile @Nullable MatchingCodes matching;

    TextFilter(TextCriterion criterion, CellSource source, int rowLimit) {
        this.criterion = criterion;
        this.source = source;
        this.rowLimit = rowLimit;
        this.matcher = criterion.matcher();
    }

    @Override
    public Operand operand() {
        return criterion.operand();
    }

    @Override
    public CellSource source() {
        return source;
    }

    @Override
    public ComparisonKind kind() {
        return elements() != null
                ? ComparisonKind.EQUALITY
                : intervals(false) != null ? ComparisonKind.RANGE : ComparisonKind.OTHER;
    }

    /** Returns the text filter of an operand among some conjuncts: the first, if there are several. */
    public static @Nullable TextFilter on(Operand operand, List<Filter> conjuncts) {
        for (int i = 0; i < conjuncts.size(); i++) {
            if (conjuncts.get(i) instanceof TextFilter filter
                    && filter.operand().equals(operand)) {
                return filter;
            }
        }
        return null;
    }

    public boolean hasManyValues() {
        return !source.pool().isComplete() || source.pool().size() > rowLimit / FEW_VALUES;
    }

    public boolean matchesNull() {
        return criterion.matchesNull();
    }

    public @Nullable Cover<TextInterval> intervals(boolean folded) {
        return Cover.intervals(matcher, folded);
    }

    public @Nullable Cover<TextInterval> sortKeys(Alphabet alphabet) {
        return Cover.sortKeys(matcher, alphabet);
    }

    public @Nullable Cover<ElementTest> elements() {
        return Cover.elements(matcher);
    }

    /** Returns the filter of the codes that match, which the range kernels can evaluate. */
    private CellFilter asCodes(ValuePool pool) {
        CellFilter made = codes;
        if (made == null) {
            CellSet.Builder matches = new CellSet.Builder();
            for (int code = 0; code < pool.size(); code++) {
                if (pool.test(code, matcher)) {
                    matches.add(CellSet.range(code, code));
                }
            }
            made = new CellCriterion(operand(), matches.build(), matchesNull(), ComparisonKind.OTHER, criterion.label())
                    .on(source);
            codes = made;
        }
        return made;
    }

    @Override
    public boolean mayMatch(int page) {
        Page data = source.bounds(page);
        return data.min() <= data.max() || matchesNull();
    }

    @Override
    public void narrow(int page, long[] mask) {

        ValuePool pool = source.pool();
        if (!hasManyValues()) {
            asCodes(pool).narrow(page, mask);
            return;
        }
        Page data = source.page(page, mask);
        long[] nulls = data.nulls();
        long[] selectedNulls = nulls != null && matchesNull() ? mask.clone() : null;
        if (nulls != null) {
            Masks.andNot(mask, nulls);
        }
        narrowValues(data, pool, mask);
        if (nulls != null && selectedNulls != null) {
            Masks.and(selectedNulls, nulls);
            Masks.or(mask, selectedNulls);
        }
    }

    private void narrowValues(Page data, ValuePool pool, long[] mask) {
        int count = Masks.count(mask);
        if (count == 0) {
            return;
        }
        // Rows are tested one at a time until that has cost as much as testing the pool's values in bulk would.
        MatchingCodes known = matching;
        long untested = data.max() + 1 - (known == null ? 0 : known.tested());
        if (pool.isComplete() && (untested <= 0 || untested <= rowsTested.addAndGet(count) * ROW_COST)) {
            (known == null ? matchingCodes(pool) : known).narrow(data, count, mask);
            return;
        }
        int[] offsets = Scratch.offsetsOf(mask);
        for (int i = 0; i < count; i++) {
            if (!passes(pool, (int) data.cell(offsets[i]))) {
                Masks.clear(mask, offsets[i]);
            }
        }
    }

    private boolean passes(ValuePool pool, int code) {
        if (pool.isComplete() || pool.lengthOf(code) <= SHORT_BYTES) {
            return pool.test(code, matcher);
        }
        return ofLongValues.computeIfAbsent(code, unknown -> pool.test(code, matcher));
    }

    private synchronized MatchingCodes matchingCodes(ValuePool pool) {
        MatchingCodes made = matching;
        if (made == null) {
            made = new MatchingCodes(pool, matcher);
            matching = made;
        }
        return made;
    }

    @Override
    public boolean test(int row) {
        return source.isNull(row) ? matchesNull() : passes(source.pool(), (int) source.cell(row));
    }

    @Override
    public long cost(int rowLimit) {
        return COST + operand().joinCost();
    }

    @Override
    public String describe() {
        return operand().name() + " " + criterion.label();
    }
}
