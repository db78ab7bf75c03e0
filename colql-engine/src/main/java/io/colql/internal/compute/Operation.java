package io.colql.internal.compute;

import io.colql.internal.operand.Operand;

/** The arithmetic operators. */
public enum Operation {
    PLUS("plus", "+"),
    MINUS("minus", "-"),
    TIMES("times", "*"),
    DIVIDED_BY("dividedBy", "/");

    private final String method;
    private final String symbol;

    Operation(String method, String symbol) {
        this.method = method;
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }

    /** Returns the operand for two others: a double if either is or for a quotient, and otherwise exact. */
    public Operand on(String table, String name, Operand left, Operand right) {
        Numbers.check(left, method);
        Numbers.check(right, method);
        return this == DIVIDED_BY || Numbers.isFloating(left.type()) || Numbers.isFloating(right.type())
                ? new FloatingArithmetic(table, name, this, left, right)
                : new ExactArithmetic(table, name, this, left, right);
    }
}
