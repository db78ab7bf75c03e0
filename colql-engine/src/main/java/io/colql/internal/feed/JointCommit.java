package io.colql.internal.feed;

import io.colql.internal.version.Lockstep;
import io.colql.internal.version.Publisher;
import io.colql.internal.write.Cascade;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** One commit of the tables that follow one database. */
public final class JointCommit {
    private JointCommit() {}

    /**
     * Commits the same transactions of one database to several tables, at one instant, and notes that these tables are
     * in step. Each that cannot go on is told why, and is left at the last transaction that it could take.
     */
    public static void commit(
            Lockstep lockstep, List<TableSink> sinks, BiConsumer<TableSink, RuntimeException> failed) {
        List<TableSink> going = new ArrayList<>(sinks);
        while (!going.isEmpty()) {
            Intake.Failure failure =
                    Intake.commit(going.stream().map(TableSink::intake).toList(), null, write -> {
                        synchronized (lockstep) {
                            lockstep.advance(openTables(going), write::publish);
                        }
                    });
            Cascade.realign(going.stream().map(TableSink::writer).toList());
            if (failure == null) {
                return;
            }
            TableSink sink = going.stream()
                    .filter(each -> each.intake().equals(failure.intake()))
                    .findFirst()
                    .orElseThrow();
            going.remove(sink);
            failed.accept(sink, failure.cause());
        }
    }

    /** A table whose run has ended may be reloading already. */
    private static Set<Publisher> openTables(List<TableSink> sinks) {
        Set<Publisher> tables = new HashSet<>();
        for (TableSink sink : sinks) {
            if (sink.isOpen()) {
                tables.add(sink.publisher());
            }
        }
        return tables;
    }
}
