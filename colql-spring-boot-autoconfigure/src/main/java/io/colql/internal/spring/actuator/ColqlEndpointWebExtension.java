package io.colql.internal.spring.actuator;

import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** Gives the write operation its status codes, and keeps the explanation that the actuator would drop. */
@EndpointWebExtension(endpoint = ColqlEndpoint.class)
public class ColqlEndpointWebExtension {
    private static final int ACCEPTED = 202;
    private static final int FORBIDDEN = 403;

    private final ColqlEndpoint endpoint;

    ColqlEndpointWebExtension(ColqlEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    @WriteOperation
    public WebEndpointResponse<OperationResponseBody> request(@Selector String table, String action) {
        try {
            Descriptors.ActionResult result = endpoint.request(table, action);
            return result == null
                    ? new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND)
                    : new WebEndpointResponse<>(result, ACCEPTED);
        } catch (InvalidEndpointRequestException e) {
            int status =
                    e instanceof ColqlEndpoint.ActionOffException ? FORBIDDEN : WebEndpointResponse.STATUS_BAD_REQUEST;
            return new WebEndpointResponse<>(new Descriptors.Refusal(e.getReason()), status);
        }
    }
}
