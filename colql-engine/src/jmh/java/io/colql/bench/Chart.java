package io.colql.bench;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Draws each speed ratio as a bar on a logarithmic axis, with a tick at its target. */
final class Chart {
    private static final int WIDTH = 960;
    private static final int LEFT = 560;
    private static final int PLOT = 350;
    private static final int TOP = 50;
    private static final int LINE = 20;

    private final StringBuilder out = new StringBuilder();
    private final List<Target> targets;
    private final int lowestPower;
    private final int highestPower;

    private Chart(List<Target> targets) {
        this.targets = targets;
        var powers = targets.stream()
                .flatMap(target -> Stream.of(1.0, target.value(), target.bound()))
                .mapToDouble(Math::log10)
                .summaryStatistics();
        this.lowestPower = (int) Math.floor(powers.getMin());
        this.highestPower = Math.max(1, (int) Math.ceil(powers.getMax()));
    }

    static String svg(List<Target> targets) {
        return new Chart(targets.stream().filter(Target::isSpeedup).toList()).draw();
    }

    private String draw() {
        int bottom = TOP + LINE * targets.size();
        out.append(String.format(
                Locale.ROOT,
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>\n",
                WIDTH,
                bottom + 10));
        box(0, 0, WIDTH, bottom + 10, "#fff");
        text(
                WIDTH / 2.0,
                18,
                "middle",
                "ColQL's speed as a multiple of the other's. A tick marks the target; orange misses it.");
        for (int power = lowestPower; power <= highestPower; power++) {
            double ratio = Math.pow(10, power);
            box(x(ratio), TOP - 4, 1, bottom - TOP + 4, "#ccc");
            text(x(ratio), TOP - 9, "middle", Unit.digits(ratio, 1) + "x");
        }
        for (int i = 0; i < targets.size(); i++) {
            bar(targets.get(i), TOP + LINE * i);
        }
        return out.append("</svg>\n").toString();
    }

    private void bar(Target target, int y) {
        double end = x(target.value());
        String against = Report.against(target.figure(), Objects.requireNonNull(target.reference()));
        text(LEFT - 8, y + 13, "end", target.label() + " / " + against);
        box(Math.min(x(1), end), y + 3, Math.abs(end - x(1)), LINE - 6, target.met() ? "#3b7dc4" : "#e08a1e");
        box(x(target.bound()) - 1, y + 1, 2, LINE - 2, "#222");
        text(Math.max(end, x(target.bound())) + 5, y + 14, "start", Unit.digits(target.value(), 3));
    }

    private double x(double ratio) {
        return LEFT + PLOT * (Math.log10(ratio) - lowestPower) / (highestPower - lowestPower);
    }

    private void box(double x, int y, double width, int height, String colour) {
        out.append(String.format(
                Locale.ROOT,
                "<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='%s'/>\n",
                x,
                y,
                width,
                height,
                colour));
    }

    private void text(double x, int y, String anchor, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
        out.append(String.format(
                Locale.ROOT, "<text x='%.1f' y='%d' text-anchor='%s'>%s</text>\n", x, y, anchor, escaped));
    }
}
