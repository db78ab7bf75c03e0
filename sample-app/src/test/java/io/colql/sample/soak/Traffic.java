package io.colql.sample.soak;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.sample.Api;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Sends the soak's requests, times them, and notes which repricings each may have seen. Thread-safe. */
final class Traffic {
    private final Api api;
    private final AtomicInteger roundsBegun = new AtomicInteger();
    private final AtomicInteger roundsDone = new AtomicInteger();
    private final Map<String, LongStream.Builder> nanos = new ConcurrentSkipListMap<>();

    /** An answer that saw one version of the table, after some number of repricings in this range. */
    record Reply(String request, JsonNode body, int fewestRounds, int mostRounds) {
        void check(IntPredicate rightAfter) {
            if (IntStream.rangeClosed(fewestRounds, mostRounds).noneMatch(rightAfter)) {
                throw new AssertionError("Wrong answer to %s after %d to %d repricings: %s"
                        .formatted(request, fewestRounds, mostRounds, body));
            }
        }
    }

    Traffic(Api api) {
        this.api = api;
    }

    Reply get(String kind, String path) {
        return send(kind, "GET", path, "", 200);
    }

    Reply send(String kind, String method, String path, String body, int status) {
        int fewestRounds = roundsDone.get();
        long start = System.nanoTime();
        Api.Answer answer = api.send(method, path, body);
        long elapsed = System.nanoTime() - start;
        Reply reply = new Reply(method + " " + path, answer.expect(status), fewestRounds, roundsBegun.get());
        JsonNode plan = reply.body().path("plan");
        record(plan.isMissingNode() ? kind : kind + ", " + plan.get("scanType").asText(), elapsed);
        record("all requests", elapsed);
        return reply;
    }

    /** Only one thread may call this. */
    Reply reprice() {
        roundsBegun.incrementAndGet();
        Reply reply = send("reprice", "POST", "/orders/reprice", "", 200);
        roundsDone.incrementAndGet();
        return reply;
    }

    int rounds() {
        return roundsDone.get();
    }

    private synchronized void record(String kind, long elapsed) {
        nanos.computeIfAbsent(kind, key -> LongStream.builder()).add(elapsed);
    }

    /** Returns a line of latencies for each kind of request. It ends the recording. */
    synchronized List<String> report() {
        return nanos.entrySet().stream()
                .map(entry ->
                        line(entry.getKey(), entry.getValue().build().sorted().toArray()))
                .toList();
    }

    private static String line(String kind, long[] sorted) {
        return "%-28s %,10d requests   p50 %8.2f ms   p99 %8.2f ms   max %8.2f ms"
                .formatted(kind, sorted.length, millis(sorted, 0.5), millis(sorted, 0.99), millis(sorted, 1));
    }

    private static double millis(long[] sorted, double quantile) {
        return sorted[(int) Math.ceil(quantile * sorted.length) - 1] / 1e6;
    }
}
