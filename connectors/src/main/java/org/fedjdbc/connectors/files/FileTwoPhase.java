package org.fedjdbc.connectors.files;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.exec.spi.TwoPhase;
import org.fedjdbc.rewrite.physical.Destination;

/** Files as a branch of a commit of several databases. A prepared branch is a record in its tables' folders. */
final class FileTwoPhase implements TwoPhase {
    @FunctionalInterface
    private interface Work<T> {
        T run(FileSession session) throws IOException, SQLException;
    }

    private static <T> T on(Connection connection, Work<T> work) throws SQLException {
        FileSession session = FileSession.of(connection);
        try {
            return work.run(session);
        } catch (IOException e) {
            throw session.failure(e);
        }
    }

    @Override
    public Optional<String> obstacle(Connection connection) {
        return Optional.empty();
    }

    @Override
    public Optional<String> place(Connection connection) throws SQLException {
        return on(connection, session -> {
            session.mark();
            return session.changes().place();
        });
    }

    @Override
    public void prepare(Connection connection, String branch) throws SQLException {
        on(connection, session -> {
            if (!session.isInTransaction()) {
                throw new IOException("The transaction is gone.");
            }
            session.mark();
            session.changes().prepare(branch);
            session.setInTransaction(false);
            return branch;
        });
    }

    @Override
    public void finish(Connection connection, String branch, boolean commit) throws SQLException {
        on(connection, session -> {
            if (session.changes().isPreparedAs(branch)) {
                try {
                    session.changes().finish(commit);
                } finally {
                    session.endTransaction();
                }
            } else {
                for (String folder : session.searched()) {
                    session.log().finish(folder, branch, commit);
                }
            }
            return branch;
        });
    }

    @Override
    public List<String> search(Connection connection, List<ForeignTable> tables) throws SQLException {
        List<String> folders = tables.stream()
                .filter(table -> FileTable.hasFolder(table) && Destination.permits(table, "updatable"))
                .map(FileTable::prefix)
                .distinct()
                .toList();
        return on(connection, session -> {
            session.search(folders);
            List<String> places = new ArrayList<>();
            for (String folder : folders) {
                places.addAll(session.log().identities(folder));
                session.log().tidy(folder);
            }
            return places;
        });
    }

    @Override
    public List<String> prepared(Connection connection) throws SQLException {
        return on(connection, session -> {
            Set<String> branches = new LinkedHashSet<>();
            for (String folder : session.searched()) {
                branches.addAll(session.log().branches(folder));
            }
            return List.copyOf(branches);
        });
    }
}
