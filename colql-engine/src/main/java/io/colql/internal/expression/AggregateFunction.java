package io.colql.internal.expression;

/** The aggregates, each with the name of the method that asks for it. */
public enum AggregateFunction {
    COUNT("count"),
    COUNT_DISTINCT("countDistinct"),
    SUM("sum"),
    AVG("avg"),
    MIN("min"),
    MAX("max"),
    PERCENTILE("percentile"),
    STDDEV("stddev"),
    CORRELATION("correlation");

    private final String label;

    AggregateFunction(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
