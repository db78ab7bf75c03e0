package io.colql.bench;

/**
 * Something to measure.
 *
 * @param id a question, or a question and one way to answer it, as in {@code count:2}. All engines and ways must give
 *     one question the same answers.
 * @param label its name in a table
 */
record Workload(String id, String label) {
    Workload variant(String way, String detail) {
        return new Workload(id + ":" + way, label + ", " + detail);
    }

    String question() {
        return id.split(":", 2)[0];
    }
}
