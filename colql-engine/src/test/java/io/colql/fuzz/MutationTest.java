package io.colql.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The quick form of {@link JazzerTest}: seeded random changes to sound inputs. */
@Tag("slow")
class MutationTest {
    private static final int INPUTS = 400;
    private static final byte[] TELLING = {0, 1, -1, 127, -128, '"', ',', ';', '\n', '-', '.', '0', '9', 'e', '(', '['};

    @ParameterizedTest
    @MethodSource("io.colql.fuzz.FuzzTarget#all")
    void changedInputsAreRefusedOrSound(FuzzTarget target) {
        List<byte[]> seeds = target.seeds();
        assertThat(seeds).allMatch(target::accepts);
        Random random = new Random(target.name().hashCode());
        int accepted = 0;
        for (int count = 0; count < INPUTS; count++) {
            byte[] input = seeds.get(random.nextInt(seeds.size()));
            do {
                input = mutate(input, random);
            } while (random.nextInt(3) == 0);
            try {
                accepted += target.accepts(input) ? 1 : 0;
            } catch (RuntimeException | AssertionError fault) {
                throw new AssertionError(target + " fails on " + HexFormat.of().formatHex(input), fault);
            }
        }
        assertThat(accepted).as("inputs accepted").isBetween(1, INPUTS - 1);
    }

    /** Overwrites, removes or repeats a few bytes. */
    private static byte[] mutate(byte[] input, Random random) {
        if (input.length == 0) {
            return input;
        }
        int at = random.nextInt(input.length);
        int end = Math.min(input.length, at + 1 + random.nextInt(8));
        byte[] changed = input.clone();
        switch (random.nextInt(6)) {
            case 0 -> changed[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            case 1 -> changed[at] = TELLING[random.nextInt(TELLING.length)];
            case 2 -> changed[at] = input[random.nextInt(input.length)];
            case 3 -> Arrays.fill(changed, at, end, TELLING[random.nextInt(TELLING.length)]);
            case 4 -> changed = join(input, at, end);
            default -> changed = join(input, end, at);
        }
        return changed;
    }

    private static byte[] join(byte[] input, int headEnd, int tailStart) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.write(input, 0, headEnd);
        joined.write(input, tailStart, input.length - tailStart);
        return joined.toByteArray();
    }
}
