package org.fedjdbc.connectors.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.fedjdbc.exec.value.Unfit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OracleIntervalsTest {
    @ParameterizedTest
    @CsvSource({
        "1-2, 1 years 2 months",
        "-1-2, -1 years -2 months",
        "3 4:5:6.5, 3 days 4:5:6.5",
        "-0 4:5:6.0, -0 days -4:5:6.0"
    })
    void eachFieldGetsTheSign(String oracle, String home) {
        assertThat(OracleIntervals.forHome(oracle)).isEqualTo(home);
    }

    @ParameterizedTest
    @CsvSource({
        "1 year 2 mons, true, P1Y2M",
        "-14 months, true, -P1Y2M",
        "00:00:00, true, P0Y0M",
        "-1 days +02:00:00, false, -P0DT79200S",
        "3 days 25:00:00.5, false, P4DT3600.5S"
    })
    void theHomesTextBecomesIso(String home, boolean yearToMonth, String iso) {
        assertThat(OracleIntervals.forOracle(home, yearToMonth)).isEqualTo(iso);
    }

    @ParameterizedTest
    @CsvSource({"1 mon 1 day, true", "1 mon 1 day, false", "P1D, false"})
    void whatTheColumnCannotHoldIsRefused(String home, boolean yearToMonth) {
        assertThatThrownBy(() -> OracleIntervals.forOracle(home, yearToMonth)).isInstanceOf(Unfit.class);
    }
}
