package io.colql;

import java.util.List;

/**
 * A window of rows and the size of the whole result, both from one version of the table.
 *
 * @param rows the rows in the window
 * @param total how many rows match, whatever the window
 * @param <T> the rows
 */
public record ResultPage<T>(List<T> rows, long total) {}
