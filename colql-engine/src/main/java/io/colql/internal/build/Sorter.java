package io.colql.internal.build;

import java.util.List;

/** One way to fill an {@link Output}, and to prove the result right. */
interface Sorter {
    List<Stage> sortStages();

    /** Returns the stages that check the rows that are not null, given that the output has the right length. */
    List<Stage> validationStages();
}
