package org.fedjdbc.exec.run;

import java.time.Duration;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.rewrite.sql.Sql;

/** What a fragment brought and cost. */
public record Fetched(RowBuffer rows, Sql sent, Duration time, SentKeys keys) {}
