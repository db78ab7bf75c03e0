package io.colql.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Collects a suite's targets. One whose figures were not measured in this run is left out. */
final class Targets {
    private final List<Figure> figures;
    private final List<Target> targets = new ArrayList<>();

    Targets(List<Figure> figures) {
        this.figures = figures;
    }

    List<Target> list() {
        return targets;
    }

    Optional<Figure> find(Engine engine, int rows, Workload workload) {
        return figures.stream()
                .filter(figure -> figure.engine() == engine && figure.rows() == rows)
                .filter(figure -> figure.workload().id().equals(workload.id()))
                .findFirst();
    }

    /** ColQL is at least so many times as fast as a peer. */
    void faster(int rows, Workload ours, double times, Engine peer, Workload theirs) {
        find(Engine.COLQL, rows, ours)
                .ifPresent(figure -> find(peer, rows, theirs)
                        .ifPresent(reference -> targets.add(new Target(
                                ours.label(), figure, reference, reference.value() / figure.value(), true, times))));
    }

    /** ColQL takes at most so many times as long as it does for another workload. */
    void costs(int rows, Workload workload, double times, Workload other) {
        costs(rows, workload, times, Engine.COLQL, other);
    }

    /** ColQL takes at most so many times an engine's time or heap. */
    void costs(int rows, Workload workload, double times, Engine engine, Workload other) {
        find(Engine.COLQL, rows, workload)
                .ifPresent(figure -> find(engine, rows, other)
                        .ifPresent(reference -> targets.add(new Target(
                                workload.label(),
                                figure,
                                reference,
                                figure.value() / reference.value(),
                                false,
                                times))));
    }

    /** From one size to another, ColQL's time, or its time for each row, grows at most so many times. */
    void grows(int from, int to, Workload workload, boolean perRow, double times) {
        String label = workload.label() + (perRow ? ", ratio per row" : "");
        double scale = perRow ? (double) from / to : 1;
        find(Engine.COLQL, to, workload)
                .ifPresent(large -> find(Engine.COLQL, from, workload)
                        .ifPresent(small -> targets.add(
                                new Target(label, large, small, scale * large.value() / small.value(), false, times))));
    }

    void atMost(int rows, Workload workload, double bound) {
        bound(rows, workload, false, bound);
    }

    void atLeast(int rows, Workload workload, double bound) {
        bound(rows, workload, true, bound);
    }

    private void bound(int rows, Workload workload, boolean atLeast, double bound) {
        find(Engine.COLQL, rows, workload)
                .ifPresent(figure ->
                        targets.add(new Target(workload.label(), figure, null, figure.value(), atLeast, bound)));
    }
}
