package io.icebergexplorer.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessPatternTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      sales.orders,       sales.orders,       true
      Sales.ORDERS,       sales.Orders,       true
      sales.orders,       sales.orders2,      false
      sales.*,            sales.eu.orders,    true
      sales.*,            sales2.orders,      false
      lake.sales.orders,  sales.orders,       true
      other.sales.orders, sales.orders,       false
      *.sales.orders,     sales.orders,       true
      l*.orders,          sales.orders,       false
      *.tmp_*_old,        a.tmp_1_old,        true
      a.x*x,              a.x,                false
      "a.b".c,            a.b.c,              true
      """)
  void matchesTables(String pattern, String table, boolean expected) {
    assertThat(pattern(pattern).matches("lake", List.of(table.split("\\.")))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      *.email,               email,         true
      *.email,               contact.email, true
      *.email,               work_email,    false
      *.mail*,               id,            false
      sales.mails.email,     contact.email, false
      sales.mails.contact.*, contact.email, true
      sales.mails."a.b",     a.b,           true
      """)
  void matchesColumns(String pattern, String column, boolean expected) {
    AccessPattern parsed = pattern(pattern);
    assertThat(parsed.matchesColumn("lake", List.of("sales", "mails"), column)).isEqualTo(expected);
    assertThat(parsed.mayMatchBelow("lake", List.of("sales", "mails"))).isTrue();
  }

  @Test
  void knowsWhatLiesBelowANamespace() {
    assertThat(pattern("sales.eu.*").mayMatchBelow("lake", List.of("sales"))).isTrue();
    assertThat(pattern("sales.eu.*").mayMatchBelow("lake", List.of("sale"))).isFalse();
    assertThat(pattern("sales.eu.*").matchesAllBelow("lake", List.of("sales"))).isFalse();
    assertThat(pattern("sales.eu.*").matchesAllBelow("lake", List.of("sales", "eu"))).isTrue();
    assertThat(pattern("sales.tmp*").matchesAllBelow("lake", List.of("sales"))).isFalse();
  }

  private static AccessPattern pattern(String text) {
    return AccessPattern.parse("deny", text).orElseThrow();
  }
}
