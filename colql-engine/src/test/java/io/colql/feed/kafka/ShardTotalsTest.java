package io.colql.feed.kafka;

import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;
import static io.colql.feed.kafka.Broker.get;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.Change;
import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.Subscription;
import io.colql.feed.Await;
import io.colql.feed.Follower;
import io.colql.feed.KafkaFeed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's recipe for totals over shards. */
@Tag("slow")
class ShardTotalsTest extends SharedBroker {
    private static final int SHARDS = 3;

    record Sale(@PrimaryKey int id, String store, int cents) {}

    record Part(@PrimaryKey int shard, @PrimaryKey String store, long total) {}

    record Total(String store, long total) {}

    private final Map<Integer, Sale> truth = new HashMap<>();
    private final Random random = new Random(29);

    /** One instance, which holds a third of the sales and sees the totals of all. */
    private final class Instance {
        final ColTable<Total> totals;
        final Runnable stop;

        Instance(int shard) {
            Map<String, Object> settings = broker.settings();
            ColTable<Sale> sales = ColTable.of(Sale.class);
            Follower source = follow(sales, feed().shard(shard, SHARDS));
            ColTable<Part> parts = ColTable.of(Part.class);
            Follower following = Follower.start(parts, KafkaFeed.of(settings, "parts"));
            ColTable<Total> totals = parts.query()
                    .groupBy("store")
                    .aggregate(sum("total").as("total"))
                    .materialize(Total.class);
            get(following.catchUp());
            ColTable<Total> own = sales.query()
                    .groupBy("store")
                    .aggregate(sum("cents").as("total"))
                    .materialize(Total.class);
            Set<String> sent =
                    new HashSet<>(parts.where(col(Part::shard).eq(shard)).distinct(col(Part::store)));
            Subscription sending = own.query().watch(changes -> {
                Set<String> gone = new HashSet<>(changes.isReset() ? sent : Set.of());
                for (Change<Total> change : changes) {
                    if (change.before() != null) {
                        gone.add(change.before().store());
                    }
                    if (change.after() != null) {
                        String store = change.after().store();
                        send(shard, store, new Part(shard, store, change.after().total()));
                        sent.add(store);
                        gone.remove(store);
                    }
                }
                gone.forEach(store -> send(shard, store, null));
                sent.removeAll(gone);
            });
            this.totals = totals;
            this.stop = () -> {
                sending.close();
                following.close();
                source.close();
            };
        }
    }

    private void send(int shard, String store, Part part) {
        String key = "'shard':" + shard + ",'store':'" + store + "'";
        String value = part == null ? null : "{" + key + ",'total':" + part.total() + "}";
        get(producer.send(new ProducerRecord<>("parts", bytes("{" + key + "}"), bytes(value))));
    }

    private void sell(int count, String prefix) {
        for (int i = 0; i < count; i++) {
            Sale sale = new Sale(random.nextInt(60), prefix + random.nextInt(4), 1 + random.nextInt(1000));
            truth.put(sale.id(), sale);
            send(
                    "" + sale.id(),
                    "{'id':" + sale.id() + ",'store':'" + sale.store() + "','cents':" + sale.cents() + "}");
        }
    }

    private void awaitTotals(List<Instance> instances) {
        Map<String, Long> expected = truth.values().stream()
                .collect(Collectors.groupingBy(Sale::store, Collectors.summingLong(Sale::cents)));
        assertThat(expected).isNotEmpty();
        for (Instance instance : instances) {
            Await.until(() -> expected.equals(
                    instance.totals.query().list().stream().collect(Collectors.toMap(Total::store, Total::total))));
        }
    }

    @Test
    void threeShardsGiveOneTotalAlsoAfterOneRestarts() {
        createTopic(SHARDS);
        broker.create("parts", 2, Map.of("cleanup.policy", "compact"));
        sell(100, "old ");
        List<Instance> instances = new ArrayList<>(List.of(new Instance(0), new Instance(1), new Instance(2)));
        try {
            awaitTotals(instances);
            sell(100, "old ");
            awaitTotals(instances);

            // All groups that the shard had sent go while it is down.
            instances.get(1).stop.run();
            truth.keySet().forEach(id -> send("" + id, null));
            truth.clear();
            sell(50, "new ");
            instances.set(1, new Instance(1));
            awaitTotals(instances);
        } finally {
            instances.forEach(instance -> instance.stop.run());
        }
    }
}
