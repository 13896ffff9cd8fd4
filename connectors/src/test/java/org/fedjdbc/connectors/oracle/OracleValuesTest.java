package org.fedjdbc.connectors.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.function.UnaryOperator;
import org.fedjdbc.exec.value.Unfit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OracleValuesTest {
    /** The driver reports a FLOAT as a NUMBER with its bits for a precision. */
    @ParameterizedTest
    @CsvSource({"5, 120, 123", "10, 0.001234, 0.0012345", "0, 1e-130, 1e-131", "126, 9e125, 1e126"})
    void aNumberThatOracleWouldRoundIsRefused(int bits, BigDecimal kept, BigDecimal refused) {
        UnaryOperator<Object> storing = OracleValues.storing(OracleTypes.of("NUMBER", bits, -127, true));
        assertThat((BigDecimal) storing.apply(kept)).isEqualByComparingTo(kept);
        assertThatThrownBy(() -> storing.apply(refused)).isInstanceOf(Unfit.class);
    }
}
