package io.colql.internal.csv;

/**
 * How a file's text splits into cells.
 *
 * @param firstLine the line of the header, or of the first row if there is none
 * @param padded whether spaces may stand between a separator and a quote, which takes FastCSV's slower parser
 */
record FileLayout(char separator, int firstLine, boolean hasHeader, boolean padded) {
    /** The separator of a file with one column: a noncharacter, which text does not hold. */
    static final char NO_SEPARATOR = '\uFFFF';
}
