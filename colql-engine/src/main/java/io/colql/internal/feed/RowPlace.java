package io.colql.internal.feed;

/** A row of a query's result, counted from 1. It is put in words only if the row is refused. */
public record RowPlace(String source, long row) {
    @Override
    public String toString() {
        return source + ", row " + row;
    }
}
