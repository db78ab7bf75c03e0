package io.colql.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Whether all who answered a question agree. */
record Answers(int agreed, List<String> disagreements) {
    /** Allows for the order of a floating sum, and still tells any two counts or digests apart. */
    private static final double TOLERANCE = 1e-9;

    static Answers compare(List<Figure> figures) {
        Map<String, List<Figure>> byQuestion = figures.stream()
                .filter(figure -> !figure.answers().isEmpty())
                .collect(Collectors.groupingBy(
                        figure -> figure.workload().question() + " at " + Unit.rows(figure.rows())));
        int agreed = 0;
        List<String> disagreements = new ArrayList<>();
        for (var entry : byQuestion.entrySet()) {
            List<Figure> all = entry.getValue();
            if (!all.stream()
                    .allMatch(figure -> same(figure.answers(), all.get(0).answers()))) {
                List<String> given = all.stream()
                        .map(figure ->
                                figure.engine().title + " " + figure.workload().id() + " " + figure.answers())
                        .toList();
                disagreements.add("The answers to " + entry.getKey() + " rows differ: " + given);
            } else if (all.size() > 1) {
                agreed++;
            }
        }
        return new Answers(agreed, disagreements);
    }

    private static boolean same(List<Double> left, List<Double> right) {
        return left.size() == right.size()
                && IntStream.range(0, left.size())
                        .allMatch(i -> Math.abs(left.get(i) - right.get(i)) <= TOLERANCE * Math.abs(left.get(i)));
    }
}
