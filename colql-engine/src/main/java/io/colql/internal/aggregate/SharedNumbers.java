package io.colql.internal.aggregate;

/** Numbers keys for several threads. Each asks only for those that its {@link GroupCache} lacks. */
final class SharedNumbers {
    /** Guarded by this. */
    private final GroupNumbers numbers;

    private volatile GroupNumbers.View known;

    SharedNumbers(int words) {
        this.numbers = new GroupNumbers(words);
        this.known = numbers.view();
    }

    GroupNumbers.View known() {
        return known;
    }

    /** Writes the group of each of {@code count} packed keys, which it hashes in place. */
    void assign(long[][] words, int count, int[] out) {
        KeyPacker.hash(words, 0, count);
        synchronized (this) {
            numbers.assign(words, 0, count, out);
            known = numbers.view();
        }
    }
}
