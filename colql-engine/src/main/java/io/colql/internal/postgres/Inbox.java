package io.colql.internal.postgres;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The messages that were read and not yet applied, bounded by their size. All that wait are taken at once. */
final class Inbox {
    private static final long MOST_BYTES = 4L << 20;
    private static final int OVERHEAD_BYTES = 80;
    private static final long OFFER_MILLIS = 1000;
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private List<ByteBuffer> messages = new ArrayList<>();
    private long bytes;
    private boolean woken;
    private long wokenAt = System.nanoTime();
    private @Nullable Throwable failure;

    /** Adds a message, or returns false if there was no room for a while. */
    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    synchronized boolean offer(ByteBuffer message) throws InterruptedException {
        if (bytes >= MOST_BYTES && failure == null) {
            wait(OFFER_MILLIS);
        }
        if (bytes >= MOST_BYTES) {
            return false;
        }
        messages.add(message);
        bytes += message.capacity() + OVERHEAD_BYTES;
        // Nothing shows before a commit, so waking the other side sooner is of use only to make room, or for a
        // heartbeat. The server sends a sign of life after each transaction too, which can wait for the next.
        boolean isHeartbeat =
                message.get(message.position()) == Slot.KEEPALIVE && System.nanoTime() - wokenAt > QUIET_NANOS;
        if (Message.isCommit(message) || isHeartbeat || bytes >= MOST_BYTES / 4) {
            wokenAt = System.nanoTime();
            notifyAll();
        }
        return true;
    }

    /** Returns all messages, or none after a wait or a {@link #wake}. Once they are used up, it throws the reader's failure. */
    synchronized List<ByteBuffer> take(long nanos) throws InterruptedException, ExecutionException {
        if (messages.isEmpty() && !woken && failure == null) {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
        }
        if (messages.isEmpty() && failure != null) {
            throw new ExecutionException(failure);
        }
        List<ByteBuffer> taken = messages;
        messages = new ArrayList<>();
        bytes = 0;
        woken = false;
        notifyAll();
        return taken;
    }

    synchronized void wake() {
        woken = true;
        notifyAll();
    }

    synchronized void fail(Throwable cause) {
        failure = failure == null ? cause : failure;
        notifyAll();
    }
}
