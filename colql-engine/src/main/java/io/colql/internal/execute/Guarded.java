package io.colql.internal.execute;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a public class holds of the engine. The only way to reach it is {@link #run}, so a transaction hears of every
 * failure of its operations, and no new method can forget to tell it. Arguments are checked inside the function.
 */
public final class Guarded<S> {
    private final Scope<?> scope;
    private final S target;

    public Guarded(Scope<?> scope, S target) {
        this.scope = scope;
        this.target = target;
    }

    public <R extends @Nullable Object> R run(Function<? super S, R> operation) {
        try {
            return operation.apply(target);
        } catch (Throwable thrown) {
            scope.failed(thrown);
            throw thrown;
        }
    }

    /** Returns something made from the target, under the same guard. */
    public <N> Guarded<N> map(Function<? super S, N> refinement) {
        return new Guarded<>(scope, run(refinement));
    }
}
