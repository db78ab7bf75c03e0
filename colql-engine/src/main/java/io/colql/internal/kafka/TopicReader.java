package io.colql.internal.kafka;

import io.colql.feed.FeedSink;
import io.colql.internal.feed.ReloadNeeded;
import io.colql.internal.feed.TableSink;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * One run of a Kafka feed. It first reads the backlog, from the table's position or else from the topic's start, and
 * then follows. While it follows it keeps asking the brokers for the topic's state, which shows a recreated topic or a
 * new partition, and gives the ends that the table must reach to have caught up.
 */
public final class TopicReader {
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration LIVE_FETCH_WAIT = Duration.ofSeconds(1);

    /** A fetch at one partition's end holds up the others on its broker, so the backlog has a consumer that hardly waits. */
    private static final Duration BACKLOG_FETCH_WAIT = Duration.ofMillis(10);

    /** With a tiny retention, any lag would otherwise call for a replay, which would only lag more. */
    private static final Duration TOLERATED_LAG = Duration.ofMinutes(1);

    private static final int MOST_GOALS = 64;

    /**
     * Partitions have no order among them, so one key may take a unique value before another gives it up. That message
     * may still be on its way to the broker, so the conflict counts only if it outlasts an end found this much later.
     */
    private static final long CONFLICT_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** The state that the table must reach before those who waited at the mark have caught up. */
    private record Goal(long mark, long askedNanos, TopicState state) {}

    /** A goal whose messages had all been read at a {@link System#nanoTime}, though some may still be held back. */
    private record Reached(Goal goal, long nanos) {}

    private final TopicSettings settings;
    private final TableSink sink;
    private final TopicAdmin admin;
    private final Goal first;
    private final Duration tombstoneRetention;
    private final MessageDecoder decoder;
    private final Deque<Goal> goals = new ArrayDeque<>();
    private final Deque<Reached> reached = new ArrayDeque<>();

    /** The next offset to give to the sink, for each of the shard's partitions. */
    private long[] offsets = {};

    /** See {@link TopicPosition#completeAt}. */
    private long completeAt;

    private boolean replaying;

    private TopicReader(TopicSettings settings, TableSink sink, TopicAdmin admin)
            throws InterruptedException, ExecutionException {
        this.settings = settings;
        this.sink = sink;
        this.admin = admin;
        this.decoder = new MessageDecoder(settings, sink, this::truncate);
        this.first = new Goal(sink.mark(), System.nanoTime(), admin.state().get());
        this.tombstoneRetention = admin.tombstoneRetention();
        sink.holdBackConflicts();
    }

    public static void run(TopicSettings settings, FeedSink sink) throws InterruptedException {
        try (TopicAdmin admin = new TopicAdmin(settings, sink.table())) {
            TopicReader reader = new TopicReader(settings, TableSink.of(sink), admin);
            reader.chooseStart();
            reader.readBacklog();
            reader.follow();
        } catch (KafkaException | ExecutionException e) {
            throw TopicFailures.of(e, sink.table(), settings.topic());
        }
    }

    private void chooseStart() throws InterruptedException, ExecutionException {
        long[] starts = admin.starts(partitions());
        TopicPosition saved = TopicPosition.parse(sink.position());
        if (saved != null && saved.leadsOn(first.state(), starts, tombstoneRetention)) {
            offsets = saved.offsets();
            completeAt = saved.completeAt();
            sink.activity("reading on from its position");
        } else {
            offsets = starts;
            replaying = true;
            sink.beginReload();
            sink.activity("replaying the topic");
        }
    }

    private void readBacklog() throws InterruptedException, ExecutionException {
        if (!first.state().isReachedBy(offsets)) {
            try (TopicConsumer consumer = open(BACKLOG_FETCH_WAIT)) {
                readInTimeOrder(consumer);
            }
        }
        checkLayout(admin.state().get());
        completeAt = first.state().askedAt();
        if (replaying) {
            sink.finishReload(position());
            replaying = false;
        } else {
            sink.commit(position());
        }
        reached.add(new Reached(first, System.nanoTime()));
        passGoals();
    }

    private void readInTimeOrder(TopicConsumer consumer) throws InterruptedException, ExecutionException {
        TimeOrder order = new TimeOrder();
        long[] polled = offsets.clone();
        for (List<TopicPartition> needed = unfinished(polled); !needed.isEmpty(); ) {
            consumer.readOnly(needed);
            order.add(consumer.poll(CHECK_INTERVAL));
            long[] before = polled;
            polled = consumer.positions();
            if (Arrays.equals(before, polled)) {
                explainWait(consumer, needed.get(0));
            }
            needed = order.drain(unfinished(polled), this::take);
        }
        offsets = polled;
    }

    /** Nothing came. A consumer would wait for good, for brokers that are gone as for a topic that is. */
    private void explainWait(TopicConsumer consumer, TopicPartition needed)
            throws InterruptedException, ExecutionException {
        checkLayout(admin.state().get());
        if (consumer.isAtStableEnd(needed)) {
            sink.activity("waiting for a transaction that is open in partition " + needed.partition());
        }
    }

    private List<TopicPartition> unfinished(long[] polled) {
        return IntStream.range(0, polled.length)
                .filter(i -> polled[i] < first.state().ends()[i])
                .mapToObj(partitions()::get)
                .toList();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Waking cannot fail.
    private void follow() throws InterruptedException, ExecutionException {
        try (TopicConsumer consumer = open(LIVE_FETCH_WAIT)) {
            sink.onWake(consumer::wake);
            CompletableFuture<Goal> check = null;
            long nextCheck = System.nanoTime() + CHECK_INTERVAL.toNanos();
            while (sink.isOpen()) {
                if (check != null && check.isDone()) {
                    aimAt(check.get());
                    check = null;
                }
                if (check == null && (sink.isAwaited() || System.nanoTime() - nextCheck >= 0)) {
                    long mark = sink.mark();
                    long askedNanos = System.nanoTime();
                    check = admin.state().thenApply(state -> new Goal(mark, askedNanos, state));
                    check.whenComplete((goal, failure) -> consumer.wake());
                    nextCheck = System.nanoTime() + CHECK_INTERVAL.toNanos();
                }
                passGoals();
                apply(consumer.poll(CHECK_INTERVAL), consumer);
            }
        }
    }

    private void apply(ConsumerRecords<byte[], byte[]> messages, TopicConsumer consumer) {
        messages.forEach(this::take);
        offsets = consumer.positions();
        if (!messages.isEmpty()) {
            sink.commit(position());
        }
    }

    private void take(ConsumerRecord<byte[], byte[]> message) {
        decoder.decode(message);
        offsets[message.partition() / settings.shards()] = message.offset() + 1;
        if (!replaying && sink.isFull()) {
            sink.commit(position());
        }
    }

    private void aimAt(Goal goal) {
        checkLayout(goal.state());
        if (goals.size() == MOST_GOALS) {
            goals.removeLast(); // A later mark answers for those before it.
        }
        goals.addLast(goal);
    }

    private void passGoals() {
        while (!goals.isEmpty() && goals.getFirst().state().isReachedBy(offsets)) {
            Goal goal = goals.removeFirst();
            Duration behind = since(completeAt);
            if (behind.compareTo(TOLERATED_LAG) > 0 && behind.compareTo(tombstoneRetention) > 0) {
                throw new ReloadNeeded("the feed was behind for longer than the topic keeps tombstones");
            }
            completeAt = goal.state().askedAt();
            sink.stopHoldingBefore(goal.askedNanos() - CONFLICT_NANOS);
            sink.commit(position());
            reached.add(new Reached(goal, System.nanoTime()));
        }
        while (!reached.isEmpty()
                && !sink.holdsEditFromBefore(reached.getFirst().nanos() + 1)) {
            Goal goal = reached.removeFirst().goal();
            sink.confirm(goal.askedNanos());
            sink.caughtUp(goal.mark());
        }
    }

    private void checkLayout(TopicState now) {
        if (!now.layout().equals(first.state().layout())) {
            throw new ReloadNeeded("the topic was recreated, or has gained a partition");
        }
    }

    /** Deletes all rows. Returns false if that has no place in the order of the other partitions' messages. */
    private boolean truncate() {
        if (settings.shards() > 1 || partitions().size() > 1) {
            return false;
        }
        if (!replaying) {
            sink.commit(position());
        }
        sink.beginReload();
        if (!replaying) {
            sink.finishReload(position());
        }
        return true;
    }

    private TopicConsumer open(Duration fetchWait) {
        return new TopicConsumer(settings.forConsumer(sink.table(), fetchWait), partitions(), offsets);
    }

    private List<TopicPartition> partitions() {
        return first.state().partitions();
    }

    private String position() {
        return new TopicPosition(first.state().layout(), completeAt, offsets).text();
    }

    private static Duration since(long epochMillis) {
        return Duration.ofMillis(System.currentTimeMillis() - epochMillis);
    }
}
