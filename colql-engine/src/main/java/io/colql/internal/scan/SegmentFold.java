package io.colql.internal.scan;

import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes a partial result for each segment of a table, and merges them in segment order. The segments do not depend
 * on the number of threads, so neither does the result, to the last bit of a floating sum.
 *
 * <p>The calling thread works through the segments itself, and helpers from the common pool take some off it if they
 * arrive in time. It waits only for segments that a helper has begun, so a busy pool cannot delay it.
 */
public final class SegmentFold<P> {
    private final int segments;
    private final AtomicInteger nextSegment = new AtomicInteger();
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();
    /** Null once the fold is over, so that a helper that never started pins nothing. */
    private volatile @Nullable Work work;

    private SegmentFold(int segments, IntFunction<P> compute, BinaryOperator<P> merge) {
        this.segments = segments;
        this.work = new Work(compute, merge);
    }

    public static int segmentsOf(Store store) {
        return Math.max(1, Layout.unitsFor(store.pageCount(), Layout.SEGMENT_PAGES));
    }

    public static int firstPageOf(Store store, int segment) {
        return Math.min(segment * Layout.SEGMENT_PAGES, store.pageCount());
    }

    /** Returns the merge of {@code compute(0)}, {@code compute(1)} and so on, which may change its left argument. */
    public static <P> P run(int segments, int threads, IntFunction<P> compute, BinaryOperator<P> merge) {
        if (threads > 1 && segments > 1) {
            return new SegmentFold<>(segments, compute, merge).runWith(Math.min(threads, segments) - 1);
        }
        P total = compute.apply(0);
        for (int segment = 1; segment < segments; segment++) {
            total = merge.apply(total, compute.apply(segment));
        }
        return total;
    }

    /** Runs tasks that are numbered from 0, of which there is at least one. */
    public static void forEach(int tasks, int threads, IntConsumer task) {
        run(
                tasks,
                threads,
                index -> {
                    task.accept(index);
                    return true;
                },
                (done, next) -> done);
    }

    private P runWith(int helpers) {
        Work shared = Objects.requireNonNull(work);
        try {
            Once.offer(this::help);
            invite(helpers);
            help();
            done.join();
            return shared.result();
        } finally {
            work = null;
        }
    }

    private void invite(int helpers) {
        ForkJoinPool pool = ForkJoinPool.commonPool();
        try {
            // Invitations that are still waiting show that the pool is busy, and more would only pile up.
            for (int i = 0; i < Math.min(helpers, pool.getParallelism()) && pool.getQueuedSubmissionCount() <= i; i++) {
                pool.execute(this::help);
            }
        } catch (RejectedExecutionException busy) {
            // The caller does the work alone.
        }
    }

    private void help() {
        Work shared = work;
        while (shared != null) {
            int segment = nextSegment.getAndIncrement();
            if (segment >= segments) {
                return;
            }
            shared.run(segment);
        }
    }

    private final class Work {
        private final IntFunction<P> compute;
        private final BinaryOperator<P> merge;
        private final List<@Nullable P> waiting = new ArrayList<>(Collections.nCopies(segments, null));
        private final AtomicInteger unfinished = new AtomicInteger(segments);
        private volatile @Nullable Throwable failure;
        private @Nullable P total;
        private int merged;

        Work(IntFunction<P> compute, BinaryOperator<P> merge) {
            this.compute = compute;
            this.merge = merge;
        }

        void run(int segment) {
            try {
                if (failure == null) {
                    deposit(segment, compute.apply(segment));
                }
            } catch (RuntimeException | Error thrown) {
                failure = thrown;
            } finally {
                if (unfinished.decrementAndGet() == 0) {
                    done.complete(true);
                }
            }
        }

        private synchronized void deposit(int segment, P partial) {
            waiting.set(segment, partial);
            for (; merged < segments && waiting.get(merged) != null; merged++) {
                P next = Objects.requireNonNull(waiting.set(merged, null));
                total = total == null ? next : merge.apply(total, next);
            }
        }

        synchronized P result() {
            Throwable thrown = failure;
            if (thrown instanceof Error error) {
                throw error;
            }
            if (thrown != null) {
                throw (RuntimeException) thrown;
            }
            return Objects.requireNonNull(total);
        }
    }
}
