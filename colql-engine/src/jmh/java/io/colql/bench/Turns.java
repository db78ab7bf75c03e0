package io.colql.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets the measured JVMs run one at a time, taking short turns at each question. A shared machine's speed drifts within
 * seconds, so two figures compare only if their samples alternate.
 */
final class Turns {
    private static final String REQUEST = "turn: ";
    private static final Duration QUIET = Duration.ofMillis(30);
    private static final int MOST_QUIET_CHECKS = 1000;

    private Turns() {}

    /** In a measured JVM: ends its turn, and waits for one at a question. */
    static void await(Workload workload) {
        System.out.println(REQUEST + workload.question());
        try {
            Recorder.require(System.in.read() >= 0, "the launcher to be running");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In the launcher: starts a JVM, and waits until it has ended or asks for a turn. */
    static Player start(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        Player player = new Player(process);
        player.awaitRequest();
        return player;
    }

    /** Runs the JVMs to their ends. The first one leads, and the others keep to the questions that it has reached. */
    static void play(List<Player> players) throws IOException, InterruptedException {
        Set<String> reached = new HashSet<>();
        for (Player leader : players) {
            for (String question = leader.question; question != null; question = leader.question) {
                for (Player player : players) {
                    while (reached.contains(player.question) && !question.equals(player.question) && player != leader) {
                        player.takeTurn();
                    }
                }
                if (reached.add(question) && leader != players.get(0)) {
                    System.err.println("From " + question + " on, the first JVM no longer takes turns with the rest.");
                }
                for (Player player : players) {
                    if (question.equals(player.question)) {
                        player.takeTurn();
                    }
                }
            }
        }
    }

    /** A measured JVM. */
    static final class Player {
        private final Process process;
        private final BufferedReader output;

        /** What it waits to measure, or null once it has ended. */
        private @Nullable String question;

        private Player(Process process) {
            this.process = process;
            this.output = process.inputReader(UTF_8);
        }

        boolean succeeded() throws InterruptedException {
            return process.waitFor() == 0;
        }

        private void takeTurn() throws IOException, InterruptedException {
            try {
                process.getOutputStream().write('\n');
                process.getOutputStream().flush();
            } catch (IOException ended) {
                // It was killed while it waited, which its exit status tells.
            }
            awaitRequest();
        }

        private void awaitRequest() throws IOException, InterruptedException {
            String line = output.readLine();
            for (; line != null && !line.startsWith(REQUEST); line = output.readLine()) {
                System.out.println(line);
            }
            question = line == null ? null : line.substring(REQUEST.length());
            awaitQuiet();
        }

        /** Its collector, compiler or rebuilds must not run on into another's turn. */
        private void awaitQuiet() throws InterruptedException {
            Duration used = QUIET;
            for (int i = 0; i < MOST_QUIET_CHECKS && used.compareTo(QUIET.dividedBy(2)) > 0; i++) {
                Duration before = processorTime();
                Thread.sleep(QUIET.toMillis());
                used = processorTime().minus(before);
            }
        }

        private Duration processorTime() {
            return process.info().totalCpuDuration().orElse(Duration.ZERO);
        }
    }
}
