package io.colql.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One measured value, with the answers that the workload gave to its first parameters. */
record Figure(Engine engine, int rows, Workload workload, Unit unit, double value, List<Double> answers) {
    static List<Figure> read(Path file) throws IOException {
        return Files.exists(file)
                ? Files.readAllLines(file).stream().map(Figure::parse).toList()
                : List.of();
    }

    private static Figure parse(String line) {
        String[] cells = line.split("\t", -1);
        return new Figure(
                Engine.valueOf(cells[0]),
                Integer.parseInt(cells[1]),
                new Workload(cells[2], cells[3]),
                Unit.valueOf(cells[4]),
                Double.parseDouble(cells[5]),
                Arrays.stream(cells).skip(6).map(Double::valueOf).toList());
    }

    String line() {
        return Stream.concat(Stream.of(engine, rows, workload.id(), workload.label(), unit, value), answers.stream())
                .map(String::valueOf)
                .collect(Collectors.joining("\t"));
    }

    String text() {
        return unit.format(value);
    }
}
