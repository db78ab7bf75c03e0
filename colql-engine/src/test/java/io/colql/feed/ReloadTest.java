package io.colql.feed;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.Changes;
import io.colql.ColTable;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.UniqueIndex;
import io.colql.feed.Follower.OnError;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A reload commits only what differs, and a batch skips only what it must. */
@Tag("edges")
class ReloadTest {
    record Item(@PrimaryKey String id, @UniqueIndex String name, Integer stock) {}

    private final BlockingQueue<Consumer<FeedSink>> steps = new LinkedBlockingQueue<>();
    private final ColTable<Item> items = ColTable.of(Item.class);
    private Follower follower;

    private void start(ColTable<?> table, OnError onError) {
        Feed feed = sink -> {
            while (sink.isOpen()) {
                steps.take().accept(sink);
            }
        };
        follower = Follower.start(table, feed, onError);
    }

    private CompletableFuture<Void> submit(Consumer<FeedSink> step) {
        CompletableFuture<Void> future = follower.catchUp();
        steps.add(step.andThen(sink -> sink.caughtUp(sink.mark())));
        return future;
    }

    private void commit(Item... rows) {
        Await.done(submit(sink -> {
            List.of(rows).forEach(sink::upsert);
            sink.commit(null);
        }));
    }

    private CompletableFuture<Void> reloading(Consumer<FeedSink> rows) {
        return submit(sink -> {
            sink.beginReload();
            rows.accept(sink);
            sink.finishReload(null);
        });
    }

    private void reload(List<? extends Record> rows) {
        Await.done(reloading(sink -> rows.forEach(sink::upsert)));
    }

    @AfterEach
    void close() {
        follower.close();
    }

    private static Item item(int id, Integer stock) {
        return new Item("k" + id, "n" + id, stock);
    }

    @Test
    void listenersHearOnlyOfTheRowsThatDiffer() {
        start(items, OnError.STOP);
        List<Item> source = new ArrayList<>(
                IntStream.range(0, 20_000).mapToObj(id -> item(id, id)).toList());
        reload(source);
        List<Changes<Item>> heard = new CopyOnWriteArrayList<>();
        items.onChange(heard::add);
        reload(source);
        source.set(7, item(7, null));
        source.remove(19_000);
        source.add(item(-1, 1));
        reload(source);
        Await.until(() -> !heard.isEmpty());

        assertThat(heard).singleElement().satisfies(changes -> {
            assertThat(changes.isReset()).isFalse();
            assertThat(changes.stream().map(change -> change.before() + " " + change.after()))
                    .containsExactlyInAnyOrder(
                            item(7, 7) + " " + item(7, null), item(19_000, 19_000) + " null", "null " + item(-1, 1));
        });
        assertThat(items.query().list()).isEqualTo(source);
    }

    @Test
    void aRandomHistoryEndsAsAMapDoes() {
        start(items, OnError.STOP);
        Random random = new Random(25);
        for (int round = 0; round < 200; round++) {
            Map<String, Item> model = new HashMap<>();
            boolean movesKeys = round % 4 == 0;
            Await.done(reloading(sink -> {
                for (int left = random.nextInt(80); left > 0; left--) {
                    Item item = new Item("k" + random.nextInt(12), null, random.nextInt(2));
                    String from = movesKeys ? "k" + random.nextInt(12) : item.id();
                    int kind = random.nextInt(8);
                    if (kind == 0) {
                        sink.delete(List.of(item.id()));
                        model.remove(item.id());
                    } else if (kind == 1 && model.containsKey(from)) {
                        sink.update(List.of(from), Map.of("id", item.id(), "stock", item.stock()));
                        model.remove(from);
                        model.put(item.id(), item);
                    } else if (kind == 2) {
                        sink.commit(null);
                    } else {
                        sink.upsert(item);
                        model.put(item.id(), item);
                    }
                }
            }));
            assertThat(items.query().list()).as("round %d", round).containsExactlyInAnyOrderElementsOf(model.values());
        }
    }

    @Test
    void pastTheLimitOfATransactionItSwaps() {
        start(items, OnError.STOP);
        reload(List.of(item(1, 1), item(2, 2), item(3, 3)));
        List<Boolean> resets = new CopyOnWriteArrayList<>();
        items.onChange(changes -> resets.add(changes.isReset()));
        Await.done(reloading(sink -> {
            sink.upsert(item(1, 1));
            sink.upsert(item(2, 0));
            for (int id = 100; id < 170; id++) {
                sink.upsert(new Item("k" + id, String.valueOf(id).repeat(340_000), 0));
            }
        }));
        Await.until(() -> !resets.isEmpty());

        assertThat(resets).containsExactly(true);
        assertThat(items.size()).isEqualTo(72);
        assertThat(List.of(
                        items.findByKey("k1").orElseThrow(),
                        items.findByKey("k2").orElseThrow()))
                .containsExactly(item(1, 1), item(2, 0));
    }

    @Test
    void aNewRowThatRepeatsAnUnchangedRowsUniqueValueIsRefused() {
        start(items, OnError.STOP);
        reload(List.of(item(1, 1), item(2, 2)));
        FeedException failure = Await.failure(reloading(sink -> {
            sink.upsert(item(1, 1));
            sink.upsert(new Item("k3", "n1", 3));
        }));

        assertThat(failure.code()).isEqualTo(ErrorCode.DUPLICATE_KEY);
        assertThat(items.query().list()).containsExactly(item(1, 1), item(2, 2));
    }

    record Event(@PrimaryKey int id, Instant at) {}

    @Test
    void rowsOutsideTheRetentionNeverShowAndDoNotComeBack() {
        ColTable<Event> events = ColTable.builder(Event.class)
                .expireAfter("at", Duration.ofDays(1))
                .maxRows(100)
                .build();
        start(events, OnError.STOP);
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        List<Event> source = IntStream.range(0, 40_000)
                .mapToObj(id -> new Event(id, id % 2 == 0 ? now : Instant.EPOCH))
                .toList();
        List<Changes<Event>> heard = new CopyOnWriteArrayList<>();
        events.onChange(heard::add);
        reload(source);
        reload(source);
        Await.done(submit(sink -> {
            sink.upsert(new Event(39_998, Instant.EPOCH));
            sink.commit(null);
        }));
        Await.until(() -> heard.size() == 2);

        assertThat(heard.get(0).view().query().list())
                .extracting(Event::id)
                .isEqualTo(IntStream.range(19_900, 20_000).mapToObj(n -> 2 * n).toList());
        assertThat(heard.get(1).view().size()).isEqualTo(99);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aDuplicateAmongAValidSwapIsTheOnlyChangeSkipped(int place) {
        start(items, OnError.SKIP);
        commit(new Item("a", "x", 0), new Item("b", "y", 0));
        List<Item> batch = new ArrayList<>(List.of(new Item("a", "y", 1), new Item("b", "x", 1)));
        batch.add(place, new Item("c", "x", 1));
        commit(batch.toArray(Item[]::new));

        assertThat(items.query().list()).containsExactly(new Item("a", "y", 1), new Item("b", "x", 1));
        assertThat(follower.status().skipped()).isEqualTo(1);
    }

    @Test
    void aLongChainThatEndsInADuplicateIsSkippedWhole() {
        start(items, OnError.SKIP);
        commit(IntStream.rangeClosed(0, 5000).mapToObj(id -> item(id, 0)).toArray(Item[]::new));
        commit(IntStream.range(0, 5000)
                .mapToObj(id -> new Item("k" + id, "n" + (id + 1), 1))
                .toArray(Item[]::new));

        assertThat(items.query().list()).allMatch(item -> item.stock() == 0);
        assertThat(follower.status().skipped()).isEqualTo(5000);
    }
}
