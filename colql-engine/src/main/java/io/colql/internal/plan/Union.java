package io.colql.internal.plan;

import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;

/** Unites the candidates for each side of an {@code or}. */
record Union(List<Access> sides) implements Access {
    @Override
    public List<Index> indexes() {
        return sides.stream()
                .flatMap(side -> side.indexes().stream())
                .distinct()
                .toList();
    }

    @Override
    public boolean isReady() {
        return sides.stream().allMatch(Access::isReady);
    }

    @Override
    public long matches() {
        return sides.stream().mapToLong(Access::matches).sum();
    }

    @Override
    public long patchRows() {
        return sides.stream().mapToLong(Access::patchRows).sum();
    }

    @Override
    public void addCandidates(IntArrayList out) {
        sides.forEach(side -> side.addCandidates(out));
    }
}
