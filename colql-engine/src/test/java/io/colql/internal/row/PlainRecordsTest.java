package io.colql.internal.row;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainRecordsTest {
    record Generated(long a, double b, String c, int d, float e, boolean f) {
        static final long LARGE = 1L << 40;

        Generated(int d) {
            this(LARGE, 0.5, "second constructor " + d, d, 0, false);
        }
    }

    record Checking(int value) {
        Checking {
            Objects.checkIndex(value, 10);
        }
    }

    record Adjusting(int value) {
        Adjusting(int value) {
            this.value = -value;
        }
    }

    record Swapping(int low, int high) {
        Swapping(int low, int high) {
            this.low = high;
            this.high = low;
        }
    }

    record CheckingLast(int value) {
        CheckingLast(int value) {
            this.value = value;
            Objects.checkIndex(value, 10);
        }
    }

    @Test
    void aGeneratedConstructorIsPlain() {
        assertThat(PlainRecords.isPlain(new Generated(1).getClass())).isTrue();
    }

    @ParameterizedTest
    @ValueSource(classes = {Checking.class, Adjusting.class, Swapping.class, CheckingLast.class})
    void aConstructorThatDoesAnythingElseIsNot(Class<?> type) {
        assertThat(PlainRecords.isPlain(type)).isFalse();
    }
}
