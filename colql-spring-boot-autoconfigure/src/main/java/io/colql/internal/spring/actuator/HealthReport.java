package io.colql.internal.spring.actuator;

import io.colql.IndexDiagnostics;
import io.colql.IndexState;
import io.colql.TableDiagnostics;
import io.colql.ViewDiagnostics;
import io.colql.feed.FeedStatus;
import io.colql.internal.spring.loading.FeedKeeper;
import io.colql.internal.spring.loading.Upkeep;
import io.colql.internal.spring.tables.ManagedTable;
import io.colql.internal.spring.tables.TableRegistry;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tables' health, apart from the health API, which Boot 4 moved. Only a table that never loaded lowers the status:
 * with a failed index answers stay exact, and after a failed refresh or a broken feed they are merely old. Such a
 * fault hits all instances at once, so taking them out of service would leave none.
 */
record HealthReport(String status, Map<String, Object> details) {
    static HealthReport of(TableRegistry registry) {
        Map<String, Object> tables = new LinkedHashMap<>();
        boolean allReady = true;
        for (ManagedTable table : registry.managed()) {
            boolean ready = table.ready();
            allReady &= ready;
            tables.put(table.name(), details(table.table().diagnostics(), ready, table.upkeep()));
        }
        return new HealthReport(allReady ? "UP" : "OUT_OF_SERVICE", Map.of("tables", tables));
    }

    private static Map<String, Object> details(TableDiagnostics table, boolean ready, Upkeep upkeep) {
        Map<String, IndexState> states = new LinkedHashMap<>();
        Map<String, Object> indexErrors = new LinkedHashMap<>();
        for (IndexDiagnostics index : table.indexes()) {
            states.put(index.name(), index.state());
            putIfPresent(indexErrors, index.name(), index.lastError());
        }
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("ready", ready);
        details.put("rowCount", table.rowCount());
        details.put("indexes", states);
        putIfPresent(details, "indexErrors", indexErrors.isEmpty() ? null : indexErrors);
        ViewDiagnostics view = table.view();
        if (view != null) {
            details.put("sources", view.sources());
            putIfPresent(details, "viewError", view.failure());
        }
        if (upkeep.source() != null) {
            putIfPresent(details, "sourceError", upkeep.source().runs().error());
        }
        if (upkeep.feed() != null) {
            FeedStatus feed = upkeep.feed().status();
            details.put("feed", feed.state());
            details.put("lagMillis", feed.lagMillis());
            putIfPresent(details, "sourceError", FeedKeeper.presentError(feed));
        }
        if (upkeep.snapshot() != null) {
            putIfPresent(details, "restoreError", upkeep.snapshot().restoreError());
            putIfPresent(details, "snapshotError", upkeep.snapshot().runs().error());
        }
        return details;
    }

    private static void putIfPresent(Map<String, Object> details, String key, @Nullable Object value) {
        if (value != null) {
            details.put(key, value);
        }
    }
}
