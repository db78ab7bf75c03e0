package io.colql.bench;

import static com.googlecode.cqengine.query.QueryFactory.and;
import static com.googlecode.cqengine.query.QueryFactory.applyThresholds;
import static com.googlecode.cqengine.query.QueryFactory.attribute;
import static com.googlecode.cqengine.query.QueryFactory.between;
import static com.googlecode.cqengine.query.QueryFactory.descending;
import static com.googlecode.cqengine.query.QueryFactory.equal;
import static com.googlecode.cqengine.query.QueryFactory.greaterThanOrEqualTo;
import static com.googlecode.cqengine.query.QueryFactory.orderBy;
import static com.googlecode.cqengine.query.QueryFactory.queryOptions;
import static com.googlecode.cqengine.query.QueryFactory.threshold;

import com.googlecode.cqengine.ConcurrentIndexedCollection;
import com.googlecode.cqengine.IndexedCollection;
import com.googlecode.cqengine.attribute.Attribute;
import com.googlecode.cqengine.index.hash.HashIndex;
import com.googlecode.cqengine.index.navigable.NavigableIndex;
import com.googlecode.cqengine.index.unique.UniqueIndex;
import com.googlecode.cqengine.query.Query;
import com.googlecode.cqengine.query.option.EngineThresholds;
import com.googlecode.cqengine.resultset.ResultSet;
import io.colql.bench.Order.Status;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The orders in CQEngine's fastest collection, which isolates no reader from a write. Its queries use one thread. */
final class CqEngineStore implements OrderStore {
    private static final Attribute<Order, Long> ID = attribute(Order.class, Long.class, "id", Order::id);
    private static final Attribute<Order, Integer> CUSTOMER =
            attribute(Order.class, Integer.class, "customerId", Order::customerId);
    private static final Attribute<Order, Double> AMOUNT =
            attribute(Order.class, Double.class, "amount", Order::amount);
    private static final Attribute<Order, Byte> QUANTITY =
            attribute(Order.class, Byte.class, "quantity", Order::quantity);
    private static final Attribute<Order, Status> STATUS =
            attribute(Order.class, Status.class, "status", Order::status);

    private final IndexedCollection<Order> orders = new ConcurrentIndexedCollection<>();
    private boolean sorted;

    @Override
    public void load(List<Order> rows) {
        orders.addAll(rows);
    }

    @Override
    public void createIndex(OrderIndex kind) {
        switch (kind) {
            case UNIQUE -> orders.addIndex(UniqueIndex.onAttribute(ID));
            case EQUALITY -> orders.addIndex(HashIndex.onAttribute(CUSTOMER));
            case SORTED -> {
                orders.addIndex(NavigableIndex.onAttribute(AMOUNT));
                sorted = true;
            }
        }
    }

    @Override
    public Order find(long id) {
        try (ResultSet<Order> found = orders.retrieve(equal(ID, id))) {
            return found.uniqueResult();
        }
    }

    @Override
    public int ofCustomer(int customerId) {
        return digest(equal(CUSTOMER, customerId));
    }

    @Override
    public int inRange(double low, double high) {
        return digest(between(AMOUNT, low, high));
    }

    private int digest(Query<Order> query) {
        try (ResultSet<Order> found = orders.retrieve(query)) {
            return Order.digest(found);
        }
    }

    @Override
    public long count(Filter filter) {
        try (ResultSet<Order> found = matching(filter)) {
            return found.size();
        }
    }

    @Override
    public double sum(Filter filter) {
        try (ResultSet<Order> found = matching(filter)) {
            double sum = 0;
            for (Order order : found) {
                sum += order.amount();
            }
            return sum;
        }
    }

    private ResultSet<Order> matching(Filter filter) {
        return orders.retrieve(and(
                equal(STATUS, filter.status()),
                between(AMOUNT, filter.low(), filter.high()),
                greaterThanOrEqualTo(QUANTITY, filter.quantity())));
    }

    @Override
    public List<Total> totalsByCountry() {
        CountryTotals totals = new CountryTotals();
        orders.forEach(totals::add);
        return totals.list();
    }

    @Override
    public List<Order> topTen(Status status) {
        if (!sorted) {
            try (ResultSet<Order> found = orders.retrieve(equal(STATUS, status))) {
                TopTen top = new TopTen();
                found.forEach(top::add);
                return top.list();
            }
        }
        // Without the threshold it would sort the matches, and not walk the index.
        var byIndex = queryOptions(
                orderBy(descending(AMOUNT)),
                applyThresholds(threshold(EngineThresholds.INDEX_ORDERING_SELECTIVITY, 1.0)));
        try (ResultSet<Order> found = orders.retrieve(equal(STATUS, status), byIndex)) {
            List<Order> top = new ArrayList<>(10);
            for (Iterator<Order> walk = found.iterator(); top.size() < 10 && walk.hasNext(); ) {
                top.add(walk.next());
            }
            return top;
        }
    }

    @Override
    public void setAmount(long id, double amount) {
        Order old = find(id);
        orders.update(List.of(old), List.of(old.withAmount(amount)));
    }

    @Override
    public long reprice(byte low, byte high) {
        List<Order> old;
        try (ResultSet<Order> found = orders.retrieve(between(QUANTITY, low, high))) {
            old = found.stream().toList();
        }
        orders.update(old, old.stream().map(Order::repriced).toList());
        return old.size();
    }
}
