package io.colql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Asserts coded failures. */
public final class Refusals {
    private Refusals() {}

    /** Asserts that the call fails with this code, and returns an assertion on the exception. */
    public static AbstractThrowableAssert<?, ColqlException> assertRefused(ErrorCode code, ThrowingCallable call) {
        ColqlException refusal =
                assertThatExceptionOfType(ColqlException.class).isThrownBy(call).actual();
        assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(code);
        return assertThat(refusal);
    }
}
