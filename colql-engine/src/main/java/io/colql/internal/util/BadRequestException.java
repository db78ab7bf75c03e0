package io.colql.internal.util;

import io.colql.ColqlException;

/** A refusal of what a service's client sent, such as a JSON body or a sort. The starter answers it with HTTP 400. */
public final class BadRequestException extends ColqlException {
    private static final long serialVersionUID = 1L;

    public BadRequestException(ColqlException refusal) {
        super(refusal.code(), refusal.table(), refusal.column(), refusal.detail(), refusal.getCause());
    }
}
