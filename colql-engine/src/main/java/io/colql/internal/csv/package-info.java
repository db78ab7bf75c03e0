/**
 * Reads and writes CSV. FastCSV splits the text; this package works out what it means.
 *
 * <p>The <em>layout</em> (separator and header line) comes from the start of the file. A <em>survey</em> is a pass over
 * every row that finds each column's type and its <em>conventions</em>: the decimal separator and the order of day and
 * month. A load into known columns takes one pass, and pays for a survey only if it meets a cell that reads two ways
 * before its column has shown which is meant. An <em>aside</em> is a row below the header that is no data, such as a
 * total or a note.
 */
@NullMarked
package io.colql.internal.csv;

import org.jspecify.annotations.NullMarked;
