package io.colql.internal.report;

import io.colql.RelationPlan;
import org.jspecify.annotations.Nullable;

/** A relation's plan as callers see it. Being a record of plain values, it also serializes as JSON. */
public record RelationReport(
        String relation,
        String table,
        Direction direction,
        @Nullable String index,
        @Nullable String missingIndex) implements RelationPlan {
    @Override
    public String toString() {
        return relation + ": " + direction + (index == null ? "" : " through " + index)
                + (missingIndex == null ? "" : ", no index on " + missingIndex);
    }
}
