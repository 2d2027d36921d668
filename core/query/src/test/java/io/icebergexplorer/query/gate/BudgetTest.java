package io.icebergexplorer.query.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.report.Verdict;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
  private static final Budget BUDGET =
      new Budget(
          "embedded",
          key -> "limits." + key,
          false,
          new Cost(100, 10),
          500,
          new Cost(1000, 50),
          5000,
          Optional.empty());

  @ParameterizedTest
  @CsvSource(
      textBlock =
"""
# read before, more, requests, spent today, of it unasked
0, 0, 0, 9999, 9999, FREE, the whole answer
0, 100, 10, 0, 0, ALLOWED, within the limits
0, 101, 1, 0, 0, NEEDS_CONFIRMATION, limits.ask_above_bytes
0, 1, 11, 0, 0, NEEDS_CONFIRMATION, limits.ask_above_requests
60, 41, 1, 60, 60, NEEDS_CONFIRMATION, limits.ask_above_bytes
0, 50, 1, 450, 450, ALLOWED, within the limits
0, 51, 1, 450, 450, NEEDS_CONFIRMATION, limits.unasked_bytes_per_day
0, 1000, 50, 4000, 0, NEEDS_CONFIRMATION, limits.ask_above_bytes
0, 1001, 1, 0, 0, REFUSED, limits.refuse_above_bytes
0, 1, 51, 0, 0, REFUSED, limits.refuse_above_requests
0, 2, 1, 4999, 0, REFUSED, only 1 B is left
0, 1, 1, 6000, 0, REFUSED, only 0 B is left
""")
  void judgesAtTheEdgeOfEachLimit(
      long before,
      long more,
      long requests,
      long today,
      long unasked,
      Verdict verdict,
      String reason) {
    Judgement judgement =
        BUDGET.judge(
            new Cost(before, 0), new Cost(more, requests), new Ledger.Totals(today, 0, unasked));
    assertThat(judgement.verdict()).isEqualTo(verdict);
    assertThat(judgement.reason()).contains(reason);
  }

  @Test
  void aCallCanLowerItsLimitsButNeverRaiseThem() {
    assertThat(verdict(BUDGET.lowered(Optional.of(10L)).lowered(Optional.of(99L)), 11))
        .isEqualTo(Verdict.REFUSED);
    assertThat(verdict(BUDGET.lowered(Optional.of(Long.MAX_VALUE)), 1001))
        .isEqualTo(Verdict.REFUSED);
    assertThatThrownBy(() -> BUDGET.lowered(Optional.of(-1L)))
        .hasMessageContaining("max_bytes is negative");
  }

  private static Verdict verdict(Budget budget, long bytes) {
    return budget.judge(Cost.ZERO, new Cost(bytes, 1), Ledger.Totals.NONE).verdict();
  }
}
