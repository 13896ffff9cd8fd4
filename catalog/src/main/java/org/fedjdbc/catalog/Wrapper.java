package org.fedjdbc.catalog;

import java.util.Locale;

/** The kinds of server, under the names of the foreign data wrappers that they replace. */
public enum Wrapper {
    MYSQL_FDW,
    POSTGRES_FDW,
    ORACLE_FDW,
    JDBC_FDW,
    TRINO_FDW,
    OSS_FDW,
    FILE_FDW;

    /** Whether its tables are files. Such a server has no logins, and no tables of its own to import. */
    public boolean holdsFiles() {
        return this == OSS_FDW || this == FILE_FDW;
    }

    OptionRules rules() {
        return switch (this) {
            case MYSQL_FDW -> OptionRules.mysql();
            case POSTGRES_FDW -> OptionRules.postgresql();
            case ORACLE_FDW -> OptionRules.oracle();
            case JDBC_FDW -> OptionRules.jdbc();
            case TRINO_FDW -> OptionRules.trino();
            case OSS_FDW -> OptionRules.oss();
            case FILE_FDW -> OptionRules.folder();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
