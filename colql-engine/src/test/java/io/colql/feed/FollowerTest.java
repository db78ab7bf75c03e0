package io.colql.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.Row;
import io.colql.Schema;
import io.colql.UniqueIndex;
import io.colql.feed.FeedStatus.State;
import io.colql.feed.Follower.OnError;
import io.colql.internal.feed.FeedReport;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("edges")
class FollowerTest {
    record Item(@PrimaryKey int id, @UniqueIndex String name, int stock) {}

    private final ColTable<Item> items = ColTable.of(Item.class);
    private final BlockingQueue<Consumer<FeedSink>> steps = new LinkedBlockingQueue<>();
    private final List<String> startingPositions = new CopyOnWriteArrayList<>();
    private Follower follower;

    /** Does what the test tells it to, step by step. */
    private void run(FeedSink sink) throws InterruptedException {
        startingPositions.add(String.valueOf(sink.position()));
        while (sink.isOpen()) {
            steps.take().accept(sink);
        }
    }

    private void start(OnError onError) {
        follower = Follower.start(items, this::run, onError);
    }

    /** Returns the future of a step's being done. */
    private CompletableFuture<Void> submit(Consumer<FeedSink> step) {
        CompletableFuture<Void> future = follower.catchUp();
        steps.add(step.andThen(sink -> sink.caughtUp(sink.mark())));
        return future;
    }

    private void step(Consumer<FeedSink> step) {
        Await.done(submit(step));
    }

    private void commit(String position, Item... rows) {
        step(sink -> {
            List.of(rows).forEach(sink::upsert);
            sink.commit(position);
        });
    }

    @AfterEach
    void close() {
        if (follower != null) {
            follower.close();
        }
    }

    private static void assertRefused(ErrorCode code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        ColqlException.class, e -> assertThat(e.code()).isEqualTo(code));
    }

    @Test
    void randomBatchesGiveTheRowsThatAMapHas() {
        start(OnError.STOP);
        Random random = new Random(17);
        Map<Integer, Item> model = new HashMap<>();
        for (int batch = 0; batch < 150; batch++) {
            step(sink -> {
                for (int left = random.nextInt(60); left > 0; left--) {
                    int id = random.nextInt(200);
                    Item item = new Item(id, "n" + random.nextLong(), random.nextInt(9));
                    switch (random.nextInt(4)) {
                        case 0 -> sink.upsert(item);
                        case 1 -> sink.upsert(Map.of("id", id, "name", item.name(), "stock", item.stock()));
                        case 2 -> {
                            sink.delete(List.of(id));
                            model.remove(id);
                            continue;
                        }
                        default -> {
                            int from = random.nextInt(200);
                            if (!model.containsKey(from)) {
                                continue;
                            }
                            sink.update(List.of(from), Map.of("id", id, "stock", item.stock()));
                            item = new Item(id, model.remove(from).name(), item.stock());
                        }
                    }
                    model.put(id, item);
                }
                sink.commit(null);
            });
            assertThat(items.query().list()).containsExactlyInAnyOrderElementsOf(model.values());
            model.forEach((id, item) -> assertThat(items.findByKey(id)).contains(item));
        }
    }

    @Test
    void aReloadShowsOnlyOnceItIsWhole() {
        start(OnError.STOP);
        commit("1", new Item(-1, "old", 0));
        step(sink -> {
            sink.beginReload();
            for (int id = 0; id < 20_000; id++) {
                sink.upsert(new Item(id, "n" + id, 1));
            }
            sink.delete(List.of(5));
            sink.commit("2");
            assertThat(items.query().list()).containsExactly(new Item(-1, "old", 0));
            assertThat(sink.position()).isEqualTo("1");
            sink.finishReload("3");
        });
        commit("4", new Item(5, "back", 2));

        assertThat(items.size()).isEqualTo(20_000);
        assertThat(items.findByKey(5)).contains(new Item(5, "back", 2));
        assertThat(follower.status()).isEqualTo(new FeedReport(State.LIVE, true, 0, 2, 0, 1, 0, null, null));
    }

    @Test
    void localWritesAreRefusedUntilTheFollowerCloses() {
        byte[] saved = snapshotOf(items);
        start(OnError.STOP);
        Item item = new Item(1, "a", 1);

        assertRefused(ErrorCode.FOLLOWED_TABLE, () -> items.insert(item));
        assertRefused(ErrorCode.FOLLOWED_TABLE, () -> items.write(tx -> tx.insert(item)));
        assertRefused(ErrorCode.FOLLOWED_TABLE, () -> items.replaceAll(List.of(item)));
        assertRefused(ErrorCode.FOLLOWED_TABLE, () -> items.restore(new ByteArrayInputStream(saved)));
        assertRefused(ErrorCode.FOLLOWED_TABLE, () -> Follower.start(items, this::run));
        items.createSortedIndex("stock");
        CompletableFuture<Void> waiting = follower.catchUp();
        follower.close();
        items.insert(item);

        assertThat(items.size()).isEqualTo(1);
        assertThat(Await.failure(waiting)).hasMessageContaining("closed");
        assertThat(follower.status().state()).isEqualTo(State.CLOSED);
    }

    @Test
    void retentionGoesOnAndKeepsThePosition() {
        ColTable<Item> latest = ColTable.builder(Item.class).maxRows(1).build();
        follower = Follower.start(latest, this::run);
        commit("2", new Item(1, "a", 1), new Item(2, "b", 1));
        Await.until(() -> latest.size() == 1);

        step(sink -> assertThat(sink.position()).isEqualTo("2"));
    }

    @Test
    void aTableWithoutAKeyCannotFollow() {
        record Loose(int id) {}
        assertRefused(ErrorCode.UNIQUE_INDEX_REQUIRED, () -> Follower.start(ColTable.of(Loose.class), this::run));
    }

    private static void sendFaults(FeedSink sink) {
        sink.upsert(new Item(1, "a", 1));
        sink.endTransaction();
        sink.upsert(new Item(2, "b", 1));
        sink.at("offset 3");
        sink.upsert(new Item(3, "a", 1));
        sink.endTransaction();
        sink.at("offset 4");
        sink.upsert(Map.of("id", 4, "name", "d", "stock", "secret"));
        sink.refuse(new IllegalArgumentException("secret"));
        sink.update(List.of(99), Map.of("stock", 1));
        sink.at("offset 7");
        sink.upsert(Map.of("id", 7, "name", "g", "stock", 1L << 40));
        sink.upsert(new Item(8, "h", 1));
        sink.commit("8");
    }

    @Test
    void aRefusedChangeStopsTheFeedBeforeItsTransactionUntilARefresh() {
        start(OnError.STOP);
        FeedException failure = Await.failure(submit(FollowerTest::sendFaults));

        assertThat(failure.place()).isEqualTo("offset 3");
        assertThat(failure.code()).isEqualTo(ErrorCode.DUPLICATE_KEY);
        assertThat(items.query().list()).containsExactly(new Item(1, "a", 1));
        assertThat(follower.status().state()).isEqualTo(State.STOPPED);
        assertThat(Await.failure(follower.catchUp())).isSameAs(failure);

        CompletableFuture<Void> refreshed = follower.refresh();
        commit("9");
        Await.done(refreshed);
        assertThat(follower.status().state()).isEqualTo(State.LIVE);
    }

    @Test
    void refusedChangesCanBeSkippedAndCounted() {
        start(OnError.SKIP);
        step(FollowerTest::sendFaults);

        assertThat(items.query().list()).extracting(Item::id).containsExactly(1, 2, 8);
        assertThat(follower.status().applied()).isEqualTo(3);
        assertThat(follower.status().skipped()).isEqualTo(5);
        assertThat(follower.status().lastError())
                .endsWith("column 'stock': offset 7: a value is outside the column's range");
    }

    @Test
    void aReloadSkipsManyConflictsQuickly() {
        start(OnError.SKIP);
        step(sink -> {
            sink.beginReload();
            for (int id = 0; id < 6000; id++) {
                sink.upsert(new Item(id, "n" + id / 2, 1));
            }
            sink.finishReload(null);
        });

        assertThat(items.query().list()).hasSize(3000).allMatch(item -> item.id() % 2 == 0);
        assertThat(follower.status().skipped()).isEqualTo(3000);
    }

    @Test
    void aBreakKeepsTheRowsHidesItsMessageAndPasses() {
        start(OnError.STOP);
        commit("1", new Item(1, "a", 1));
        CompletableFuture<Void> waiting = submit(sink -> {
            sink.upsert(new Item(2, "never committed", 1));
            throw new IllegalStateException("password=secret");
        });
        Await.until(() -> startingPositions.size() == 2);

        assertThat(follower.status().state()).isEqualTo(State.RECOVERING);
        assertThat(follower.status().lastError())
                .contains("IllegalStateException")
                .doesNotContain("secret");
        assertThat(waiting).isNotDone();
        commit("2");
        Await.done(waiting);
        assertThat(startingPositions).containsExactly("null", "1");
        assertThat(items.size()).isEqualTo(1);
    }

    @Test
    void aMarkFromBeforeTheCallDoesNotAnswerIt() {
        start(OnError.STOP);
        CompletableFuture<CompletableFuture<Void>> late = new CompletableFuture<>();
        CompletableFuture<Boolean> stillAwaited = new CompletableFuture<>();
        steps.add(sink -> {
            long mark = sink.mark();
            late.complete(follower.catchUp());
            sink.caughtUp(mark);
            sink.lag(Duration.ofMillis(7));
            stillAwaited.complete(sink.isAwaited());
        });

        assertThat(stillAwaited.join()).isTrue();
        assertThat(late.join()).isNotDone();
        assertThat(follower.status().lagMillis()).isEqualTo(7);
    }

    @Test
    void aFeedMayConfirmMomentsAndRetryAfterARefusal() {
        start(OnError.STOP);
        step(sink -> sink.confirm(Instant.now().minusSeconds(60)));
        Await.until(() -> follower.status().lagMillis() > 60_010);
        Await.failure(submit(sink -> {
            sink.retryAfterRefusals();
            sendFaults(sink);
        }));
        steps.add(sink -> sink.caughtUp(sink.mark()));

        Await.until(() -> follower.status().state() == State.LIVE);
        assertThat(startingPositions).containsExactly("null", "null");
    }

    @Test
    void aTransactionPastTheLimitLeadsToAReload() {
        start(OnError.STOP);
        commit("1", new Item(1, "a", 1));
        Item large = new Item(2, "x".repeat(1 << 20), 1);
        steps.add(sink -> {
            for (int i = 0; i < 66; i++) {
                sink.upsert(large);
            }
            sink.commit("2");
        });
        Await.until(() -> startingPositions.size() == 2);

        assertThat(startingPositions).containsExactly("null", "null");
        assertThat(follower.status().state()).isEqualTo(State.RELOADING);
        assertThat(items.size()).isEqualTo(1);
    }

    record Code(@PrimaryKey String code, String label) {
        Code {
            code = code.strip();
            label = label.toUpperCase(Locale.ROOT);
        }
    }

    @Test
    void aConstructorMayAdjustAnyValueButTheKey() {
        ColTable<Code> codes = ColTable.of(Code.class);
        follower = Follower.start(codes, this::run, OnError.SKIP);
        step(sink -> {
            sink.upsert(Map.of("code", "a", "label", "low"));
            sink.upsert(Map.of("code", "b ", "label", "low"));
            sink.commit(null);
        });

        assertThat(codes.query().countBy("label")).containsOnlyKeys("LOW");
        assertThat(codes.size()).isEqualTo(1);
        assertThat(follower.status().lastError()).contains("constructor changes the key");
    }

    private static byte[] snapshotOf(ColTable<?> table) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        table.writeTo(out);
        return out.toByteArray();
    }

    private String positionAfterRestoring(byte[] snapshot, ColTable<?> table) {
        table.restore(new ByteArrayInputStream(snapshot));
        follower = Follower.start(table, this::run);
        step(sink -> {});
        follower.close();
        return startingPositions.get(startingPositions.size() - 1);
    }

    @Test
    void aSnapshotKeepsThePositionUntilALocalWrite() {
        start(OnError.STOP);
        commit("40", new Item(1, "a", 1));
        step(sink -> {
            sink.delete(List.of(1)); // Empties the table, which is then compacted.
            sink.commit("41");
        });
        items.createIndex("stock");
        follower.close();
        byte[] followed = snapshotOf(items);
        items.insert(new Item(2, "b", 1));
        byte[] written = snapshotOf(items);
        ColTable<Row> wider = ColTable.builder(Schema.builder()
                        .column("id", ColumnType.INT32)
                        .column("name", items.schema().type("name"))
                        .column("stock", ColumnType.INT32)
                        .column("note", ColumnType.STRING.nullable())
                        .build())
                .key("id")
                .build();

        assertThat(positionAfterRestoring(followed, ColTable.of(Item.class))).isEqualTo("41");
        assertThat(positionAfterRestoring(written, ColTable.of(Item.class))).isEqualTo("null");
        assertThat(positionAfterRestoring(followed, wider)).isEqualTo("null");
    }
}
