package io.colql.internal.postgres;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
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
     * @param remedy SQL, or advice where no SQL is sure to be safe for the application
     * @param creates the publication that the remedy creates, if it does
     * @param onceCreated the remedy if another table's has created that publication
     */
    record Gap(
            Step step,
            String detail,
            @Nullable String remedy,
            @Nullable String creates,
            @Nullable String onceCreated) {}

    private final transient List<Gap> gaps = new ArrayList<>();

    SetupGaps() {
        super("The database's set-up is not complete", null, false, false);
    }

    void add(Step step, String detail, @Nullable String remedy) {
        gaps.add(new Gap(step, detail, remedy, null, null));
    }

    void add(Gap gap) {
        gaps.add(gap);
    }

    boolean isEmpty() {
        return gaps.isEmpty();
    }

    /** Returns whether all gaps of the steps before this one have SQL that mends them. */
    private boolean canReach(Step step) {
        return gaps.stream()
                .noneMatch(gap -> gap.step().compareTo(step) < 0 && (gap.remedy() == null || !isSql(gap.remedy())));
    }

    private static boolean isSql(String remedy) {
        return Character.isUpperCase(remedy.charAt(0));
    }

    /** A table is not logged or published until it has an identity, so its remedies end where SQL cannot give it one. */
    private List<Gap> safeGaps() {
        return gaps.stream()
                .filter(gap -> (gap.step() != Step.LOGGING && gap.step() != Step.PUBLICATION) || canReach(Step.LOGGING))
                .sorted(Comparator.comparing(Gap::step))
                .toList();
    }

    FeedException toFailure(String table) {
        List<String> details = safeGaps().stream().map(Gap::detail).toList();
        List<String> remedies = remediesOf(safeGaps());
        String remedy = remedies.isEmpty() ? null : String.join("\n", remedies);
        return new FeedException(ErrorCode.FEED_SETUP, table, String.join("; ", details), remedy, this);
    }

    /** Returns the remedies for several tables' failures, each once and in an order that is safe to run. */
    public static List<String> remediesFor(List<FeedException> failures) {
        List<Gap> all = new ArrayList<>();
        for (FeedException failure : failures) {
            if (failure.getCause() instanceof SetupGaps found) {
                all.addAll(found.safeGaps());
            } else if (failure.remedy() != null) {
                all.add(new Gap(Step.SERVER, failure.detail(), failure.remedy(), null, null));
            }
        }
        all.sort(Comparator.comparing(Gap::step));
        return remediesOf(all);
    }

    /** Among SQL, advice becomes a comment, so that the whole can be run as it is. */
    private static List<String> remediesOf(List<Gap> gaps) {
        Set<String> created = new HashSet<>();
        Set<String> remedies = new LinkedHashSet<>();
        for (Gap gap : gaps) {
            boolean exists = gap.creates() != null && !created.add(gap.creates()) && !remedies.contains(gap.remedy());
            String remedy = exists ? gap.onceCreated() : gap.remedy();
            if (remedy != null) {
                remedies.add(remedy);
            }
        }
        boolean hasSql = remedies.stream().anyMatch(SetupGaps::isSql);
        return remedies.stream()
                .map(remedy -> hasSql && !isSql(remedy) ? "-- " + remedy.replaceAll("\\R", " ") : remedy)
                .toList();
    }
}
