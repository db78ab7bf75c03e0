package io.colql.internal.index.ordered;

import io.colql.internal.index.Stage;
import java.util.List;

/** One way to fill an {@link SortOutput}, and to prove the result right. */
interface Sorter {
    List<Stage> sortStages();

    /** Returns the stages that check the rows that are not null, given that the output has the right length. */
    List<Stage> validationStages();

    /** Returns the build of an output that has been checked. */
    default Build finish(SortOutput sorted) {
        return Build.adopt(sorted.rows, sorted.nonNull, sorted.keys, sorted.store);
    }
}
