package io.colql.sample.search;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.colql.Query;
import io.colql.Subscription;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/**
 * Keeps browsers up to date with watched queries, by server-sent events.
 *
 * <p>Each stream has a thread, so a slow reader delays nobody else. It gets the latest answer when it is ready for one,
 * and nothing piles up meanwhile.
 */
@Component
public class Watches {
    private static final int MAX_STREAMS = 200;
    private static final long NO_TIMEOUT = 0;

    private final ThreadPoolExecutor streams = new ThreadPoolExecutor(
            0, MAX_STREAMS, 30, SECONDS, new SynchronousQueue<>(), new CustomizableThreadFactory("watch-"));

    /** Stands for the calling thread's request. */
    private final HttpServletRequest request;

    Watches(MeterRegistry meters, HttpServletRequest request) {
        this.request = request;
        Gauge.builder("sample.watches", streams, ThreadPoolExecutor::getActiveCount)
                .description("Open streams")
                .register(meters);
    }

    /** Returns a stream that sends the answer at once, and again whenever the rows of a query have changed. */
    public ResponseEntity<SseEmitter> open(Supplier<?> answer, Query<?>... watched) {
        SseEmitter browser = new SseEmitter(NO_TIMEOUT);
        try {
            if (HttpMethod.HEAD.matches(request.getMethod())) {
                browser.complete(); // The server would discard each send, so none would fail and end the stream.
            } else {
                streams.execute(() -> stream(List.of(watched), answer, browser));
            }
        } catch (RejectedExecutionException full) {
            throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "The service takes no more watchers now");
        }
        return ResponseEntity.ok()
                .cacheControl(CacheControl.noStore())
                .header("X-Accel-Buffering", "no") // Or nginx would hold the events back.
                .body(browser);
    }

    private static void stream(List<Query<?>> watched, Supplier<?> answer, SseEmitter browser) {
        Semaphore commits = new Semaphore(0);
        List<Subscription> watches = new ArrayList<>();
        try {
            watched.forEach(query -> watches.add(query.watch(changes -> commits.release())));
            // Each watch begins with a reset. The last of those brings the first answer.
            commits.acquire(watches.size() - 1);
            while (true) {
                if (commits.tryAcquire(1, SECONDS)) {
                    commits.drainPermits();
                    browser.send(answer.get(), MediaType.APPLICATION_JSON);
                } else {
                    // The page can then tell a quiet table from a hung service, and we learn that a page has closed.
                    browser.send(SseEmitter.event().comment("unchanged"));
                }
            }
        } catch (IOException closed) {
            // The servlet container ends the request.
        } catch (InterruptedException stopping) {
            browser.complete();
        } catch (RuntimeException failure) {
            browser.completeWithError(failure);
        } finally {
            watches.forEach(Subscription::close);
        }
    }

    /** Runs before the server's graceful shutdown, which would wait for the streams. */
    @EventListener
    void endAll(ContextClosedEvent closing) {
        streams.shutdownNow();
    }
}
