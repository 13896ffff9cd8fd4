package org.fedjdbc.rewrite;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class TpchPlansTest {
    @Test
    void bigTablesAtHomeAndTheOthersOnTwoServers() throws IOException {
        String catalog =
                Schemas.tpch(table -> table.matches("lineitem|orders") ? "home" : table.startsWith("part") ? "b" : "a");
        FakeFacts facts =
                new FakeFacts(catalog, Schemas.TPCH_SIZES, new StandardHome(), server -> new StandardRemote());
        GoldenFile.check("tpch.txt", facts::explainTpch);
    }
}
