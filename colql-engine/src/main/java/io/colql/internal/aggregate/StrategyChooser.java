package io.colql.internal.aggregate;

import io.colql.internal.scan.Runs;
import io.colql.internal.storage.Layout;
import java.util.List;
import java.util.function.Function;

/** Picks the strategy for some rows from the number of their groups, and has it fill the accumulators. */
final class StrategyChooser {
    private StrategyChooser() {}

    /**
     * Returns one result for all groups or, if they are very many, one for each part of them.
     *
     * @param ofPart is called on any thread
     */
    static <R> List<R> group(GroupInput input, Function<Totals, R> ofAll, Function<Totals, R> ofPart) {
        Runs runs = input.runs;
        boolean small =
                input.isDirect() || runs.count() == 1 || runs.expectedRows() <= Layout.firstRowOf(Layout.SEGMENT_PAGES);
        if (small || GroupEstimate.of(input.store, input.packer) <= input.mostCachedGroups()) {
            // An estimate that was a little low is not worth starting again for.
            int mostGroups = small ? Integer.MAX_VALUE : 2 * input.mostCachedGroups();
            if (new PerThreadStrategy(input, mostGroups).group() instanceof PerThreadStrategy.Finished finished) {
                return List.of(ofAll.apply(finished.totals()));
            }
        }
        return new PartitionedStrategy(input).group(ofPart);
    }
}
