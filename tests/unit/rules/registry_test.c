// The rules' descriptors agree with the kinds of cause, and their pages with the table of prices.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ctype.h>
#include <stdlib.h>

#include "rules/registry.h"

static void each_rule_has_the_page_of_its_name(void **state) {
  (void)state;
  for (uint32_t i = 0; i < rule_count(); i++) {
    const Rule *rule = rule_at(i);
    assert_ptr_equal(rule_find(rule->id), rule);
    assert_true(starts_with(rule->manual + strlen("# "), rule->id));
    assert_int_equal(rule->manual[strlen("# ") + strlen(rule->id)], '\n');
  }
  assert_null(rule_find("late"));
  assert_false(rule_has("late", RULE_ADDS_FIELD));
}

static void one_rule_reports_each_kind_of_cause(void **state) {
  (void)state;
  for (int kind = 0; kind < CAUSE_KIND_COUNT; kind++) {
    uint32_t rules = 0;
    for (uint32_t i = 0; i < rule_count(); i++) {
      if (!(rule_at(i)->causes & CAUSE_BIT(kind))) continue;
      assert_true(rule_at(i)->check && rule_at(i)->label_access);
      rules++;
    }
    assert_int_equal(rules, 1);
  }
}

// The slowdown that starts at `text`: "5.6 times", "twice", or either end of "1.5 to 2 times". 0 if none
// does.
static double slowdown_at(const char *text) {
  if (starts_with(text, "twice")) return 2;
  if (!isdigit((uint8_t)*text)) return 0;
  char *end;
  double figure = strtod(text, &end);
  if (!isspace((uint8_t)*end)) return 0;
  return starts_with(end + 1, "times") || (starts_with(end + 1, "to ") && slowdown_at(end + 4) > 0) ? figure
                                                                                                    : 0;
}

static void pages_quote_the_table_of_prices(void **state) {
  (void)state;
  for (uint32_t i = 0; i < rule_count(); i++) {
    const Rule *rule = rule_at(i);
    const Price *price = rule->prices;
    const char *section = strstr(rule->manual, "\n## Cost\n");
    assert_non_null(section);
    for (const char *at = section + 1; *at && !starts_with(at, "\n## "); at++) {
      double quoted = isspace((uint8_t)*at) ? slowdown_at(at + 1) : 0;
      if (quoted == 0) continue;
      if (*price == PRICE_COUNT || quoted != price_slowdown(*price))
        fail_msg("the page of %s says %g times, which is not the next of its prices", rule->id, quoted);
      price++;
    }
    if (*price != PRICE_COUNT)
      fail_msg("the page of %s lacks the figure %g", rule->id, price_slowdown(*price));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_rule_has_the_page_of_its_name),
      cmocka_unit_test(one_rule_reports_each_kind_of_cause),
      cmocka_unit_test(pages_quote_the_table_of_prices),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
