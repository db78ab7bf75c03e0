package io.colql.internal.filter;

import io.colql.internal.storage.Store;

/** A condition bound to a table's columns, but to no version. */
public sealed interface Criterion permits CellFilter, ValueCriterion, TextCriterion, Combination {
    /** Returns the filter for one store: text looked up in its dictionaries, and cheap tests put first. */
    Filter resolve(Store store);
}
