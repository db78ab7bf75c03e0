package io.colql.internal.jdbc;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The zone of a MySQL session. The server sends a {@code timestamp}, and reads a parameter compared with one, as a
 * local time in that zone. The drivers only guess at it, and it is most often {@code SYSTEM}, whose rules cannot be
 * asked for. So the session is set to a zone that is known: an offset wherever one will do, since that repeats no hour
 * and needs none of the server's zone tables, which are empty until someone loads them.
 */
final class MysqlZone {
    private static final int UNKNOWN_TIME_ZONE = 1298;
    private static final int FIRST_TIMESTAMP_YEAR = 1969;
    private static final int LAST_TIMESTAMP_YEAR = 2106;

    private final Session session;
    private @Nullable ZoneId known;

    MysqlZone(Session session) {
        this.session = session;
    }

    /** Returns the session's zone, or null if it has not been set. */
    @Nullable
    ZoneId known() {
        return known;
    }

    /** Holds the session at its present offset, which leaves {@code now()} as it is. */
    void fix() throws SQLException {
        if (known == null) {
            String seconds = session.run("select timestampdiff(second, utc_timestamp(), now())");
            set(ZoneOffset.ofTotalSeconds(Integer.parseInt(seconds)));
        }
    }

    /** Makes the session agree with a zone at each time among the parameters that a {@code timestamp} could be near, or else now. */
    void match(ZoneId zone, List<@Nullable Object> parameters) throws SQLException {
        Set<ZoneOffset> offsets = new HashSet<>();
        for (Object value : parameters) {
            LocalDateTime clock = Parameters.clockAt(value);
            if (clock != null && clock.getYear() >= FIRST_TIMESTAMP_YEAR && clock.getYear() <= LAST_TIMESTAMP_YEAR) {
                offsets.add(
                        value instanceof OffsetDateTime time
                                ? time.getOffset()
                                : zone.getRules().getOffset(clock));
            }
        }
        if (offsets.isEmpty()) {
            offsets.add(zone.getRules().getOffset(Instant.now()));
        }
        set(offsets.size() == 1 ? offsets.iterator().next() : zone);
    }

    private void set(ZoneId zone) throws SQLException {
        String before = session.run("select @@session.time_zone");
        String name = zone.equals(ZoneOffset.UTC) ? "+00:00" : zone.getId();
        if (!name.equals(before)) {
            try {
                session.run("set time_zone = ?", name);
            } catch (SQLException e) {
                if (e.getErrorCode() == UNKNOWN_TIME_ZONE) {
                    throw unknown(name, e);
                }
                throw e;
            }
            session.onClose(() -> session.run("set time_zone = ?", before));
        }
        known = zone;
    }

    private static ColqlException unknown(String name, SQLException cause) {
        String detail = "the query's times must be compared in the zone " + name
                + ", which the server does not know; load its time zone tables, or set a fixed zone";
        return new ColqlException(ErrorCode.INVALID_SOURCE, null, null, detail, cause);
    }
}
