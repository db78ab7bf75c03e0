package io.colql.internal.spring.console;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.util.StringUtils;

/** Serves the console as an endpoint, so that the actuator's exposure, access and security rules apply to it. */
@WebEndpoint(id = ConsoleEndpoint.ID, defaultAccess = Access.READ_ONLY)
public final class ConsoleEndpoint {
    static final String ID = "colqlui";
    private static final String DATA_ID = "colql";
    private static final String HTML = "text/html;charset=UTF-8";

    // Looked up late: the paths are found by discovering the endpoints, this one among them.
    private final ObjectProvider<PathMappedEndpoints> paths;

    ConsoleEndpoint(ObjectProvider<PathMappedEndpoints> paths) {
        this.paths = paths;
    }

    /** Returns the page. Its link to the data is relative, and so holds under any base path, port or proxy. */
    @ReadOperation(produces = HTML)
    public String page() {
        return pageAtDepth(Math.max(0, segments(ID).length - 1));
    }

    /** Also serves the page at its path with a trailing slash, which Spring does not match by itself. */
    @ReadOperation(produces = HTML)
    public @Nullable String pageAtSlash(@Selector(match = Selector.Match.ALL_REMAINING) String[] rest) {
        return rest.length == 0 ? pageAtDepth(segments(ID).length) : null;
    }

    /** The depth is the number of folders between the actuator's base path and the page. */
    private String pageAtDepth(int depth) {
        return ConsolePage.render("./" + "../".repeat(depth) + String.join("/", segments(DATA_ID)));
    }

    private String[] segments(String id) {
        PathMappedEndpoints mapped = paths.getIfAvailable();
        String path = mapped == null ? id : requireNonNullElse(mapped.getRootPath(EndpointId.of(id)), id);
        return StringUtils.tokenizeToStringArray(path, "/");
    }
}
