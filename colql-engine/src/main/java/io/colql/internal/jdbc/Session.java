package io.colql.internal.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;

/** A borrowed connection, which closing puts back in the state that it came in. */
final class Session implements AutoCloseable {
    /** Takes back one change to the connection. */
    @FunctionalInterface
    interface Undo extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    private final Connection connection;
    private boolean ownsTransaction;
    private final Deque<Undo> undos = new ArrayDeque<>();

    /**
     * Opens a transaction, without which PostgreSQL ignores the fetch size and sends every row at once. One that is
     * open already belongs to the caller or the pool, and is left to them.
     */
    Session(Connection connection) throws SQLException {
        this.connection = connection;
        this.ownsTransaction = connection.getAutoCommit();
        if (ownsTransaction) {
            connection.setAutoCommit(false);
            undos.add(() -> connection.setAutoCommit(true));
            undos.add(connection::rollback);
        }
    }

    /**
     * Starts afresh on a connection that came with auto-commit off, and leaves no transaction open. Some pools never
     * roll back, and an open transaction keeps its locks and may show the same old rows for good.
     */
    void ownTransaction() throws SQLException {
        connection.rollback();
        undos.add(connection::rollback);
        ownsTransaction = true;
    }

    /** Returns whether Spring may have lent the connection from a transaction, which need not have run anything yet. */
    boolean isLentBySpring() {
        return Stream.of(connection.getClass().getInterfaces())
                .anyMatch(type -> type.getName().equals("org.springframework.jdbc.datasource.ConnectionProxy"));
    }

    Connection connection() {
        return connection;
    }

    boolean ownsTransaction() {
        return ownsTransaction;
    }

    void onClose(Undo undo) {
        undos.add(undo);
    }

    /** Runs a statement of ColQL's own, and returns its first cell, or nothing if it has none. */
    String run(String sql, String... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            if (!statement.execute()) {
                return "";
            }
            try (ResultSet result = statement.getResultSet()) {
                return result.next() ? result.getString(1) : "";
            }
        }
    }

    /** Takes back every change, the latest first, even if one fails. */
    @Override
    @SuppressWarnings("try")
    public void close() throws SQLException {
        if (!undos.isEmpty()) {
            try (Undo earliest = undos.remove()) {
                close();
            }
        }
    }
}
