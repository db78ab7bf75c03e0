package io.colql.sample.orders;

import static io.colql.Columns.col;

import io.colql.ColTable;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Writes many orders in one commit, to give the indexes and the views something to do. */
@RestController
class BulkController {
    private static final int RUSH = 1000;

    private final ColTable<Order> orders;
    private final GeneratedOrders generated;
    private final AtomicInteger repricings = new AtomicInteger();

    BulkController(ColTable<Order> orders, GeneratedOrders generated) {
        this.orders = orders;
        this.generated = generated;
    }

    /** Places made-up orders now. It finds their ids inside the write, so that no other writer takes them first. */
    @PostMapping("/orders/rush")
    Rush rush() {
        return new Rush(orders.writeAndGet(transaction -> {
            List<Order> placed = LongStream.iterate(transaction.size() + 1, id -> id + 1)
                    .filter(id -> transaction.findBy(col(Order::id), id).isEmpty())
                    .limit(RUSH)
                    .mapToObj(generated::newOrder)
                    .toList();
            return transaction.insertMany(placed);
        }));
    }

    /** Raises a tenth of the amounts by 5%. The tenths take turns, by the last digit of the id. */
    @PostMapping("/orders/reprice")
    Repricing reprice() {
        int lastDigit = repricings.getAndUpdate(digit -> (digit + 1) % 10);
        long changed = orders.query()
                .filter(order -> order.id() % 10 == lastDigit)
                .update(col(Order::amount).map(BulkController::raised));
        return new Repricing(changed, lastDigit);
    }

    private static double raised(double amount) {
        long cents = Math.round(amount * 100);
        return (cents + Math.max(1, cents / 20)) / 100.0;
    }

    record Rush(long placed) {}

    record Repricing(long changed, int lastDigit) {}
}
