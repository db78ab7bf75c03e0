package io.colql.internal.postgres;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a database lacks for following a table. It is the cause of the feed's failure, so that those of several
 * tables can be put into one report. It uses no class of the driver, which may be absent.
 */
public final class SetupGaps extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /**
     * The order in which gaps must be mended. A table's identity comes before whatever publishes it, since PostgreSQL
     * refuses the application's updates of a published table that has none.
     */
    enum Step {
        KEY,
        IDENTITY,
        LOGGING,
        PUBLICATION,
        ROLE,
        SERVER
    }

    /**
     * @param isSql whether the remedy is SQL. It is advice where no SQL is sure to be safe for the application
     * @param creates the publication that the remedy creates, if it does
     * @param onceCreated the remedy if another table's has created that publication
     */
    record Gap(
            Step step,
            String detail,
            String remedy,
            boolean isSql,
            @Nullable String creates,
            @Nullable String onceCreated) {
        static Gap advising(Step step, String detail, String advice) {
            return new Gap(step, detail, advice, false, null, null);
        }
    }

    private final transient List<Gap> gaps = new ArrayList<>();

    SetupGaps() {
        super("The database's set-up is not complete", null, false, false);
    }

    void add(Step step, String detail, String sql) {
        gaps.add(new Gap(step, detail, sql, true, null, null));
    }

    void advise(Step step, String detail, String advice) {
        gaps.add(Gap.advising(step, detail, advice));
    }

    void add(Gap gap) {
        gaps.add(gap);
    }

    boolean isEmpty() {
        return gaps.isEmpty();
    }

    /** A table is not logged or published until it has an identity, so its remedies end where SQL cannot give it one. */
    private List<Gap> safeGaps() {
        boolean getsIdentity =
                gaps.stream().allMatch(gap -> gap.isSql() || gap.step().compareTo(Step.IDENTITY) > 0);
        return gaps.stream()
                .filter(gap -> getsIdentity || (gap.step() != Step.LOGGING && gap.step() != Step.PUBLICATION))
                .sorted(Comparator.comparing(Gap::step))
                .toList();
    }

    FeedException toFailure(String table) {
        List<String> details = safeGaps().stream().map(Gap::detail).toList();
        String remedy = String.join("\n", remediesOf(safeGaps()));
        return new FeedException(ErrorCode.FEED_SETUP, table, String.join("; ", details), remedy, this);
    }

    /** Returns the remedies for several tables' failures, each once and in an order that is safe to run. */
    public static List<String> remediesFor(List<FeedException> failures) {
        List<Gap> all = new ArrayList<>();
        for (FeedException failure : failures) {
            if (failure.getCause() instanceof SetupGaps found) {
                all.addAll(found.safeGaps());
            } else if (failure.remedy() != null) {
                all.add(new Gap(
                        Step.SERVER,
                        failure.detail(),
                        failure.remedy(),
                        failure.remedy().matches("(ALTER|GRANT) .*"),
                        null,
                        null));
            }
        }
        all.sort(Comparator.comparing(Gap::step));
        return remediesOf(all);
    }

    /** Among SQL, advice becomes a comment, so that the whole can be run as it is. */
    private static List<String> remediesOf(List<Gap> gaps) {
        Set<String> created = new HashSet<>();
        Set<String> remedies = new LinkedHashSet<>();
        boolean hasSql = gaps.stream().anyMatch(Gap::isSql);
        for (Gap gap : gaps) {
            boolean exists = gap.creates() != null && !created.add(gap.creates()) && !remedies.contains(gap.remedy());
            String remedy = exists ? Objects.requireNonNull(gap.onceCreated()) : gap.remedy();
            remedies.add(hasSql && !gap.isSql() ? "-- " + remedy.replaceAll("\\R", " ") : remedy);
        }
        return List.copyOf(remedies);
    }
}
