package io.colql.internal.spring.console;

import static java.util.Objects.requireNonNullElse;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.util.StringUtils;

/** Serves the console as an endpoint, so that the actuator's exposure, access and security rules apply to it. */
@WebEndpoint(id = ConsoleEndpoint.ID, defaultAccess = Access.READ_ONLY)
public final class ConsoleEndpoint {
    static final String ID = "colqlui";
    private static final String DATA_ID = "colql";

    // Looked up late: the paths are found by discovering the endpoints, this one among them.
    private final ObjectProvider<PathMappedEndpoints> paths;

    ConsoleEndpoint(ObjectProvider<PathMappedEndpoints> paths) {
        this.paths = paths;
    }

    /** Returns the page. Its link to the data is relative, and so holds under any base path, port or proxy. */
    @ReadOperation(produces = "text/html;charset=UTF-8")
    public String page() {
        int depth = segments(ID).length - 1;
        return ConsolePage.render("./" + "../".repeat(Math.max(0, depth)) + String.join("/", segments(DATA_ID)));
    }

    private String[] segments(String id) {
        PathMappedEndpoints mapped = paths.getIfAvailable();
        String path = mapped == null ? id : requireNonNullElse(mapped.getRootPath(EndpointId.of(id)), id);
        return StringUtils.tokenizeToStringArray(path, "/");
    }
}
