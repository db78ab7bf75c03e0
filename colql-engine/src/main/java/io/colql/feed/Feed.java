package io.colql.feed;

/** A source of rows and of their changes, for a {@link Follower} to keep a table equal to. */
@FunctionalInterface
public interface Feed {
    /**
     * Connects, brings the table up to date, and passes on each change for as long as the sink {@linkplain
     * FeedSink#isOpen() is open}. Unless it can go on from the sink's {@linkplain FeedSink#position() position}, it
     * starts with a {@linkplain FeedSink#beginReload() reload}. It closes what it opened before it ends.
     *
     * <p>It is called on the follower's own thread, which is interrupted when the sink closes. If it returns or throws,
     * it is called again with a new sink, after a pause that grows with each failure. Let through what the sink throws.
     *
     * @throws FeedException to say what is wrong. Of other exceptions only the class is shown, since their messages may
     *     hold passwords or values
     */
    void run(FeedSink sink) throws Exception;
}
