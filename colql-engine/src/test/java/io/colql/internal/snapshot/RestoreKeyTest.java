package io.colql.internal.snapshot;

import static io.colql.internal.snapshot.Samples.bytesOf;
import static io.colql.internal.snapshot.Samples.refusal;
import static io.colql.internal.snapshot.Samples.restored;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A key's column refuses null from a snapshot too, though its type is nullable. */
@Tag("edges")
class RestoreKeyTest {
    record Keyed(@PrimaryKey String shop, int sku) {}

    record Keyless(String shop, int sku) {}

    record Older(int sku) {}

    private final ColTable<Keyed> records = ColTable.of(Keyed.class);
    private final List<ColTable<?>> tables =
            List.of(records, ColTable.builder(records.schema()).key("shop").build());

    @Test
    void aNullInItIsRefused() {
        ColTable<Keyless> saved = ColTable.of(Keyless.class);
        saved.insert(new Keyless("a", 1));
        byte[] sound = bytesOf(saved);
        saved.insert(new Keyless(null, 2));

        for (ColTable<?> table : tables) {
            restored(table, sound);
            assertThat(refusal(ErrorCode.NULL_VALUE, () -> restored(table, bytesOf(saved))))
                    .hasMessageContaining("'shop'");
            assertThat(table.size()).isEqualTo(1);
        }
    }

    @Test
    void aSnapshotMustHaveIt() {
        ColTable<Older> saved = ColTable.of(Older.class);
        saved.insert(new Older(1));

        for (ColTable<?> table : tables) {
            assertThat(refusal(ErrorCode.SCHEMA_MISMATCH, () -> restored(table, bytesOf(saved))))
                    .hasMessageContaining("'shop'");
        }
    }
}
