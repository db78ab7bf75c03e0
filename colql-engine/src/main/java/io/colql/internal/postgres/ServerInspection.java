package io.colql.internal.postgres;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.postgres.SetupGaps.Gap;
import io.colql.internal.postgres.SetupGaps.Step;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks the settings of the server, and of the user that the feed connects as. */
final class ServerInspection {
    /** A word of {@code synchronous_standby_names}: a name, a quoted name, a star, a number or a keyword. */
    private static final Pattern STANDBY_WORD = Pattern.compile("\"((?:[^\"]|\"\")*+)\"|[^\\s,()\"]++");

    private static final String IS_RDS = "exists (select from pg_roles where rolname = 'rds_replication')";

    private ServerInspection() {}

    static void check(Sql sql, SetupGaps gaps) throws SQLException {
        if (!sql.holds("current_setting('wal_level') = 'logical'")) {
            String detail = "the server's wal_level is not logical";
            String onRds = "set rds.logical_replication to 1 in the parameter group, and reboot the instance";
            if (sql.holds(IS_RDS)) {
                gaps.advise(Step.SERVER, detail, onRds);
            } else {
                gaps.add(
                        Step.SERVER,
                        detail,
                        "ALTER SYSTEM SET wal_level = logical; -- and restart the server. On Amazon RDS, " + onRds);
            }
        }
        Gap standby =
                synchronousStandbyGap(sql.text("show synchronous_standby_names"), sql.text("show application_name"));
        if (standby != null) {
            gaps.add(standby);
        }
        // Hosts grant this in ways of their own, so alone it is left for the server to refuse.
        if (!gaps.isEmpty() && !sql.holds("""
                exists (select from pg_roles where rolname = session_user and (rolreplication or rolsuper)
                    or rolname = 'rds_replication' and pg_has_role(session_user, oid, 'member'))""")) {
            gaps.add(Step.ROLE, "the role may not replicate", replicationGrant(sql));
        }
    }

    static String replicationGrant(Sql sql) throws SQLException {
        String user = sql.text("select quote_ident(session_user)");
        String onRds = "GRANT rds_replication TO " + user + ";";
        return sql.holds(IS_RDS) ? onRds : "ALTER ROLE " + user + " REPLICATION; -- on Amazon RDS: " + onRds;
    }

    /** Fails if the server could take the feed for a standby whose word makes a commit durable. */
    static void checkNotSynchronous(String standbyNames, String ourName, String table) {
        Gap gap = synchronousStandbyGap(standbyNames, ourName);
        if (gap != null) {
            throw new FeedException(ErrorCode.FEED_SETUP, table, gap.detail(), gap.remedy(), null);
        }
    }

    private static @Nullable Gap synchronousStandbyGap(String standbyNames, String ourName) {
        for (Matcher word = STANDBY_WORD.matcher(standbyNames); word.find(); ) {
            String name = word.group(1) == null ? word.group() : word.group(1).replace("\"\"", "\"");
            if (name.equals("*") || name.equalsIgnoreCase(ourName)) {
                return Gap.advising(
                        Step.SERVER,
                        "synchronous_standby_names matches the feed, so commits would wait for it in place of a replica",
                        name.equals("*")
                                ? "list the replicas by name in synchronous_standby_names, in place of *"
                                : "give the feed's connection an ApplicationName that synchronous_standby_names lacks");
            }
        }
        return null;
    }
}
