package io.colql.internal.spring.actuator;

import static io.colql.internal.spring.actuator.Times.interval;
import static io.colql.internal.spring.actuator.Times.millis;
import static io.colql.internal.spring.actuator.Times.millisSince;
import static io.colql.internal.spring.actuator.Times.text;

import io.colql.feed.FeedStatus;
import io.colql.internal.feed.FeedDetails;
import io.colql.internal.live.Expiry;
import io.colql.internal.live.RetentionRule;
import io.colql.internal.spring.loading.FeedKeeper;
import io.colql.internal.spring.loading.Refresher;
import io.colql.internal.spring.loading.RunLog;
import io.colql.internal.spring.loading.SnapshotKeeper;
import io.colql.internal.spring.loading.Upkeep;
import io.colql.internal.spring.tables.ManagedTable;
import io.colql.internal.table.TableAccess;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Describes what keeps a table's rows current, saved and bounded. */
final class UpkeepDescriber {
    private UpkeepDescriber() {}

    static Descriptors.@Nullable Source source(Upkeep upkeep) {
        if (upkeep.feed() != null) {
            return source(upkeep.feed());
        }
        return upkeep.source() == null ? null : source(upkeep.source());
    }

    private static Descriptors.Source source(FeedKeeper feed) {
        FeedStatus now = feed.status();
        FeedDetails details = feed.details();
        return new Descriptors.Source(
                feed.kind(),
                interval(feed.interval()),
                now.state() == FeedStatus.State.STARTING || now.state() == FeedStatus.State.RELOADING,
                null,
                null,
                now.reloads(),
                null,
                null,
                null,
                null,
                FeedKeeper.presentError(now),
                new Descriptors.Feed(
                        now.state(),
                        now.lagMillis(),
                        now.applied(),
                        now.skipped(),
                        details == null ? now.skipped() : details.skippedSinceReload(),
                        now.reloads(),
                        now.mended(),
                        now.activity(),
                        now.lastError(),
                        details == null || details.polling() == null ? null : polling(details.polling())));
    }

    private static Descriptors.Polling polling(FeedDetails.Polling polling) {
        FeedDetails.Mending last = polling.lastMending();
        return new Descriptors.Polling(
                TimeUnit.MILLISECONDS.convert(polling.interval()),
                polling.checks(),
                polling.checkCount(),
                millisSince(polling.checkingSince()),
                text(polling.lastCheck()),
                millis(polling.lastRead()),
                last == null
                        ? null
                        : new Descriptors.Mending(
                                last.time().toString(), last.added(), last.updated(), last.deleted()));
    }

    private static Descriptors.Source source(Refresher source) {
        OptionalLong progress = source.rowsRead();
        RunLog runs = source.runs();
        RunLog.Run last = runs.last();
        return new Descriptors.Source(
                source.kind(),
                interval(source.interval()),
                progress.isPresent(),
                progress.isPresent() ? progress.getAsLong() : null,
                millisSince(source.loadingSince()),
                runs.successes(),
                runs.failures(),
                last == null ? null : last.time().toString(),
                last == null ? null : millis(last.duration()),
                last == null ? null : last.amount(),
                runs.error(),
                null);
    }

    static Descriptors.@Nullable Snapshot snapshot(Upkeep upkeep) {
        SnapshotKeeper snapshot = upkeep.snapshot();
        if (snapshot == null) {
            return null;
        }
        RunLog runs = snapshot.runs();
        RunLog.Run last = runs.last();
        return new Descriptors.Snapshot(
                interval(snapshot.interval()),
                snapshot.restored(),
                text(snapshot.restoredFileTime()),
                snapshot.restoreError(),
                millisSince(snapshot.writingSince()),
                runs.successes(),
                runs.failures(),
                last == null ? null : last.time().toString(),
                last == null ? null : millis(last.duration()),
                last == null ? null : last.amount(),
                runs.error());
    }

    static Descriptors.@Nullable Retention retention(ManagedTable managed) {
        Expiry<?> expiry = TableAccess.of(managed.table()).expiry();
        if (expiry == null) {
            return null;
        }
        RetentionRule rule = expiry.rule();
        return new Descriptors.Retention(
                rule.timeColumn(),
                rule.timeColumn() == null ? null : rule.maxAge().toMillis(),
                rule.maxRows() == RetentionRule.KEEP_ALL.maxRows() ? null : rule.maxRows(),
                expiry.removedRows());
    }
}
