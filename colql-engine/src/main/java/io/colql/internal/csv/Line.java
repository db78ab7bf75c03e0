package io.colql.internal.csv;

import java.util.List;
import java.util.function.Predicate;

/**
 * A copy of a row, for working out a file's structure.
 *
 * @param apart whether something blank stands above it
 */
record Line(long number, boolean apart, List<String> cells) {
    int width() {
        return cells.size();
    }

    String cell(int cell) {
        return cell < cells.size() ? cells.get(cell) : "";
    }

    boolean has(Predicate<String> test) {
        return cells.stream().anyMatch(test);
    }

    int filled() {
        return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    /** Returns the first cell that is filled. */
    String lead() {
        return cell(0).isEmpty()
                ? cells.stream().filter(cell -> !cell.isEmpty()).findFirst().orElse("")
                : cell(0);
    }

    /** Returns the width without the empty cells at the end. */
    int extent() {
        int extent = cells.size();
        while (extent > 0 && cells.get(extent - 1).isEmpty()) {
            extent--;
        }
        return extent;
    }

    /** Returns whether it has a header's width, but for separators too many or too few at its end. */
    boolean fits(Line header) {
        return cells.size() >= header.extent() && extent() <= header.cells.size();
    }
}
