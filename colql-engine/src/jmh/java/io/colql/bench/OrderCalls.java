package io.colql.bench;

/** The operations on a store of orders, each with the parameters that it derives from a call's number. */
record OrderCalls(OrderStore store, int rows) {
    private static final int PARAMETERS = 10;
    private static final int ROWS_IN_RANGE = 100;

    /** Returns a filter that 5% of orders pass: a fifth by status, half by amount, and half by quantity. */
    static OrderStore.Filter filter(long call) {
        double low = Order.MAX_AMOUNT / 2 * Generated.fraction(PARAMETERS, call);
        return new OrderStore.Filter(status(call), low, low + Order.MAX_AMOUNT / 2, (byte) (50 + call % 3));
    }

    private static Order.Status status(long call) {
        return Order.STATUSES.get((int) (call % Order.STATUSES.size()));
    }

    private long id(long call) {
        return Generated.below(rows, PARAMETERS, call);
    }

    private static double amount(long call) {
        return Order.MAX_AMOUNT * Generated.fraction(PARAMETERS + 1, call);
    }

    double count(long call) {
        return (double) store.count(filter(call));
    }

    double sum(long call) {
        return store.sum(filter(call));
    }

    /** Weighs each group by its key, so that a count or an amount under the wrong country shows. */
    double group() {
        return store.totalsByCountry().stream()
                .mapToDouble(total -> total.country().hashCode() * (total.count() * Order.MAX_AMOUNT + total.amount()))
                .sum();
    }

    double top(long call) {
        return Order.rankedDigest(store.topTen(status(call)));
    }

    double lookup(long call) {
        return store.find(id(call)).digest();
    }

    double equality(long call) {
        return store.ofCustomer(Generated.below(rows / Order.PER_CUSTOMER, PARAMETERS, call));
    }

    double range(long call) {
        double width = Order.MAX_AMOUNT * ROWS_IN_RANGE / rows;
        double low = (Order.MAX_AMOUNT - width) * Generated.fraction(PARAMETERS, call);
        return store.inRange(low, low + width);
    }

    double updateOne(long call) {
        store.setAmount(id(call), amount(call));
        return 1;
    }

    /** Finds the row that {@link #updateOne} changed, by its key and by its new amount. */
    double[] readBack(long call) {
        return new double[] {lookup(call), store.inRange(amount(call), amount(call))};
    }

    /** Reprices one tenth of the orders, spread over the whole table. */
    double reprice(long call) {
        return (double) store.reprice(firstQuantity(call), (byte) (firstQuantity(call) + 9));
    }

    /** Does the same in ColQL with a function of the whole row. */
    double repriceRows(long call) {
        return (double) ((ColqlStore) store).repriceRows(firstQuantity(call), (byte) (firstQuantity(call) + 9));
    }

    /** Gives one amount to a tenth of the orders. */
    double assign(long call) {
        return (double) store.assign(firstQuantity(call), (byte) (firstQuantity(call) + 9), amount(call));
    }

    private static byte firstQuantity(long call) {
        return (byte) (1 + call % 10 * 10);
    }
}
