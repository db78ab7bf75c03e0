package io.colql.bench;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes a suite's figures and targets as Markdown. */
final class Report {
    private Report() {}

    static String markdown(
            String title, List<Figure> figures, List<Target> targets, List<String> notes, List<String> faults) {
        StringBuilder out = new StringBuilder("## " + title + "\n\n");
        out.append(String.format(
                Locale.ROOT,
                "Medians on JDK %s, %s %s, %d cores.\n\n",
                System.getProperty("java.version"),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors()));
        if (!figures.stream().allMatch(figure -> isShown(figure, targets))) {
            appendFigures(out, figures);
        }
        if (!targets.isEmpty()) {
            appendTargets(out, targets);
        }
        notes.forEach(note -> out.append(note).append('\n'));
        faults.forEach(fault -> out.append("\n**FAILED:** ").append(fault).append('\n'));
        return out.toString();
    }

    private static boolean isShown(Figure figure, List<Target> targets) {
        return targets.stream().anyMatch(target -> figure.equals(target.figure()) || figure.equals(target.reference()));
    }

    private static void appendFigures(StringBuilder out, List<Figure> figures) {
        Set<String> columns = new LinkedHashSet<>();
        Map<String, Map<String, String>> lines = new LinkedHashMap<>();
        for (Figure figure : figures) {
            String column = figure.engine().title + ", " + Unit.rows(figure.rows());
            columns.add(column);
            lines.computeIfAbsent(figure.workload().label(), label -> new HashMap<>())
                    .put(column, figure.text());
        }
        out.append(line("Workload", String.join(" | ", columns)));
        out.append("|---|").append("--:|".repeat(columns.size())).append('\n');
        lines.forEach((label, cells) -> out.append(line(
                label,
                columns.stream().map(column -> cells.getOrDefault(column, "")).collect(Collectors.joining(" | ")))));
        out.append('\n');
    }

    private static void appendTargets(StringBuilder out, List<Target> targets) {
        out.append(line("Workload", "Rows", "ColQL", "Against", "Its figure", "Ratio", "Target", "Met"));
        out.append("|---|--:|--:|---|--:|--:|---|---|\n");
        for (Target target : targets) {
            Figure figure = target.figure();
            Figure reference = target.reference();
            String bound = reference == null
                    ? figure.unit().format(target.bound())
                    : Unit.digits(target.bound(), 3) + "x the " + quantity(target);
            out.append(line(
                    target.label(),
                    Unit.rows(figure.rows()),
                    figure.text(),
                    reference == null ? "" : against(figure, reference),
                    reference == null ? "" : reference.text(),
                    reference == null ? "" : Unit.digits(target.value(), 3),
                    (target.atLeast() ? "at least " : "at most ") + bound,
                    target.met() ? "yes" : "**no**"));
        }
        out.append("\nTargets met: ")
                .append(targets.stream().filter(Target::met).count());
        out.append(" of ").append(targets.size()).append(".\n");
    }

    private static String quantity(Target target) {
        if (target.atLeast()) {
            return "speed";
        }
        return target.figure().unit() == Unit.BYTES ? "heap" : "time";
    }

    /** Names the reference by what sets it apart from the figure. */
    static String against(Figure figure, Figure reference) {
        if (reference.rows() != figure.rows()) {
            return Unit.rows(reference.rows()) + " rows";
        }
        String label = reference.workload().label();
        if (reference.engine() == figure.engine()) {
            return label;
        }
        boolean ownWay = !reference.workload().equals(figure.workload())
                && !reference.workload().id().equals(reference.workload().question());
        return reference.engine().title + (ownWay ? label.substring(label.lastIndexOf(", ")) : "");
    }

    private static String line(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
