package org.fedjdbc.exec.cache;

import java.util.List;
import java.util.Optional;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.dialect.Facts;

/** The home's own table of a name, as it is written. */
public record HomeTableFact(List<Name> name) implements Fact<Optional<Facts.HomeTable>> {}
