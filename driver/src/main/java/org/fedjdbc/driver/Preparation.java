package org.fedjdbc.driver;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.syntax.Command;
import org.jspecify.annotations.Nullable;

/**
 * What the first look at a prepared statement's text found.
 *
 * @param home prepared, if the statement is the home's own; else a plain one that only keeps the settings
 * @param atHome prepares it at home; null for one that changes the catalog, which the home never sees
 * @param edition the session's when the text was looked at
 */
record Preparation(
        String sql,
        List<Command> commands,
        Optional<ForeignStatement> foreign,
        Statement home,
        Jdbc.@Nullable Work<Statement> atHome,
        long edition) {
    static Preparation of(Session session, String sql, int resultSetType, Jdbc.Work<Statement> atHome)
            throws SQLException {
        List<Command> commands = session.commands(sql);
        session.catalog().refresh(sql);
        boolean defines = session.catalog().isChangedBy(commands, sql);
        long edition = session.atHome().edition();
        Optional<ForeignStatement> foreign = defines ? Optional.empty() : session.analyze(sql);
        Statement home = defines || foreign.isPresent()
                ? session.connection().createStatement(resultSetType, ResultSet.CONCUR_READ_ONLY)
                : atHome.run();
        return new Preparation(sql, commands, foreign, home, defines ? null : atHome, edition);
    }
}
