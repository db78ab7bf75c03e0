package io.colql.internal.write;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.UniqueIndex;
import io.colql.internal.table.TableAccess;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeptWritesTest {
    record Member(@UniqueIndex String email, String name) {}

    private static final List<Member> BEFORE = List.of(
            new Member(null, "renamed"),
            new Member(null, "deleted"),
            new Member(null, "gains a key"),
            new Member("a", "loses its key"),
            new Member(null, "twin"),
            new Member(null, "twin"),
            new Member(null, "twin"));

    private static final List<Member> AFTER = List.of(
            new Member(null, "new name"),
            new Member("b", "gains a key"),
            new Member(null, "loses its key"),
            new Member(null, "twin"),
            new Member(null, "twin"),
            new Member(null, "inserted"),
            new Member("c", "inserted"));

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rowsWithANullKeyAreCarriedOverByTheirValues(boolean loadSawTheWrite) {
        ColTable<Member> members = ColTable.of(Member.class);
        members.insertMany(BEFORE);
        KeptWrites<?> kept = TableAccess.of(members).writer().kept();
        List<Member> loaded = new ArrayList<>(loadSawTheWrite ? AFTER : BEFORE);
        Member another = new Member(null, "only in the source");
        loaded.add(another);
        var name = col(Member::name);

        kept.during(() -> {
            kept.keep(() -> members.write(tx -> {
                tx.where(name.eq("renamed")).update(name.to("new name"));
                tx.where(name.eq("deleted")).delete();
                tx.where(name.eq("twin")).limit(1).delete();
                tx.where(name.eq("gains a key")).update(col(Member::email).to("b"));
                tx.updateByKey("a", col(Member::email).to(null));
                tx.insertMany(List.of(new Member(null, "inserted"), new Member("c", "inserted")));
            }));
            return members.replaceAll(loaded);
        });

        List<Member> expected = new ArrayList<>(AFTER);
        expected.add(another);
        assertThat(members.query().list()).containsExactlyInAnyOrderElementsOf(expected);
    }
}
