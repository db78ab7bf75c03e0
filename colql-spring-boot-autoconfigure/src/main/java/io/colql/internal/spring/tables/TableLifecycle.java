package io.colql.internal.spring.tables;

import io.colql.internal.spring.loading.Upkeep;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.context.event.ApplicationFailedEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.SmartApplicationListener;

/** Starts and stops the tables' upkeep with the context. */
public final class TableLifecycle implements SmartLifecycle, SmartApplicationListener, DisposableBean {
    private final ApplicationContext context;
    private final LastSnapshots lastSnapshots;
    private final List<Upkeep> upkeeps = new CopyOnWriteArrayList<>();
    private boolean running;

    public TableLifecycle(ApplicationContext context, LastSnapshots lastSnapshots) {
        this.context = context;
        this.lastSnapshots = lastSnapshots;
    }

    public synchronized void add(ManagedTable table) {
        upkeeps.add(table.upkeep());
        if (running) {
            table.upkeep().start();
        }
    }

    @Override
    public synchronized void start() {
        running = true;
        upkeeps.forEach(Upkeep::start);
    }

    @Override
    public synchronized void stop() {
        running = false;
        upkeeps.forEach(Upkeep::stop);
    }

    @Override
    public synchronized boolean isRunning() {
        return running;
    }

    /** Starts before the web server and stops after it, so that a request can always ask for a refresh. */
    @Override
    public int getPhase() {
        return 0;
    }

    @Override
    public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
        return ContextRefreshedEvent.class.isAssignableFrom(type)
                || ApplicationFailedEvent.class.isAssignableFrom(type);
    }

    /** After a failed start-up a table may be half filled, and the file that is there is the better one. */
    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        if (event instanceof ContextRefreshedEvent refreshed && context.equals(refreshed.getApplicationContext())) {
            lastSnapshots.cover(upkeeps);
        } else if (event instanceof ApplicationFailedEvent failed && context.equals(failed.getApplicationContext())) {
            lastSnapshots.cover(List.of());
        }
    }

    @Override
    public void destroy() {
        stop();
    }
}
