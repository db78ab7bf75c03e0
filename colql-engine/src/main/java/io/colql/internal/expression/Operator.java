package io.colql.internal.expression;

/** The comparisons, each with its name in a plan. */
public enum Operator {
    EQ("eq ?"),
    NE("ne ?"),
    GT("gt ?"),
    GTE("gte ?"),
    LT("lt ?"),
    LTE("lte ?"),
    BETWEEN("between ? and ?"),
    IN("in (?)"),
    NOT_IN("notIn (?)"),
    IS_NULL("isNull"),
    IS_NOT_NULL("isNotNull"),
    STARTS_WITH("startsWith ?"),
    ENDS_WITH("endsWith ?"),
    CONTAINS("contains ?"),
    EQ_IGNORE_CASE("eqIgnoreCase ?"),
    STARTS_WITH_IGNORE_CASE("startsWithIgnoreCase ?"),
    ENDS_WITH_IGNORE_CASE("endsWithIgnoreCase ?"),
    CONTAINS_IGNORE_CASE("containsIgnoreCase ?"),
    LIKE("like ?"),
    HAS("has ?"),
    HAS_ANY("hasAny (?)"),
    HAS_ALL("hasAll (?)"),
    IS_EMPTY("isEmpty");

    private final String label;

    Operator(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** Returns the name of the method that asks for it. */
    public String method() {
        return label.contains(" ") ? label.substring(0, label.indexOf(' ')) : label;
    }
}
