package io.colql.internal.spring.actuator;

import io.colql.IndexingPolicy;
import io.colql.internal.spring.config.ColqlProperties.Action;
import io.colql.internal.spring.tables.ManagedTable;
import io.colql.internal.spring.tables.RebuildExecutor;
import io.colql.internal.spring.tables.TableRegistry;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** The endpoint {@code colql}. Its method and parameter names are released as JMX operations and JSON fields. */
@Endpoint(id = "colql")
public class ColqlEndpoint {
    private final TableRegistry tables;
    private final IndexingPolicy defaultPolicy;
    private final RebuildExecutor executor;
    private final Set<Action> allowed;

    ColqlEndpoint(TableRegistry tables, IndexingPolicy defaultPolicy, RebuildExecutor executor, Set<Action> allowed) {
        this.tables = tables;
        this.defaultPolicy = defaultPolicy;
        this.executor = executor;
        this.allowed = allowed;
    }

    @ReadOperation
    public Descriptors.Overview tables() {
        return Describer.overview(tables.managed(), defaultPolicy, executor);
    }

    @ReadOperation
    public Descriptors.@Nullable Table table(@Selector String table) {
        return TableNames.find(tables, table).map(Describer::table).orElse(null);
    }

    /** Requests a rebuild or a refresh. Access rules alone do not open it, since a global default would do so too. */
    @WriteOperation
    public Descriptors.@Nullable ActionResult request(@Selector String table, String action) {
        Action chosen = Arrays.stream(Action.values())
                .filter(candidate -> candidate.name().equalsIgnoreCase(action))
                .findFirst()
                .orElseThrow(() -> invalid("The action must be rebuild or refresh."));
        String name = chosen.name().toLowerCase(Locale.ROOT);
        if (!allowed.contains(chosen)) {
            throw new ActionOffException("Add " + name + " to colql.endpoint.actions to allow this.");
        }
        ManagedTable target = TableNames.find(tables, table).orElse(null);
        if (target == null) {
            return null;
        }
        return switch (chosen) {
            case REBUILD ->
                new Descriptors.ActionResult(target.name(), name, target.table().requestRebuild());
            case REFRESH -> {
                // The outcome shows in the table's source status.
                if (target.upkeep().refresh() == null) {
                    throw invalid("The table has no source.");
                }
                yield new Descriptors.ActionResult(target.name(), name, null);
            }
        };
    }

    private static InvalidEndpointRequestException invalid(String message) {
        return new InvalidEndpointRequestException(message, message);
    }

    /** The action exists, but is not turned on. */
    static final class ActionOffException extends InvalidEndpointRequestException {
        private static final long serialVersionUID = 1L;

        ActionOffException(String message) {
            super(message, message);
        }
    }
}
