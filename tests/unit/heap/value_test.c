// Values, keys, and the spelling of numbers.
#include <float.h>

#include "world.h"

static void a_number_is_a_smi_where_v8_could_use_one(void **state) {
  (void)state;
  const double smis[] = {0, -1, INT32_MAX, INT32_MIN};
  const double doubles[] = {-0.0, 0.5, 2147483648.0, -2147483649.0, INFINITY, -INFINITY, 5e-324, -DBL_MAX};
  for (size_t i = 0; i < COUNT_OF(smis); i++)
    assert_value(number_value(smis[i]), smi_value((int32_t)smis[i]));
  for (size_t i = 0; i < COUNT_OF(doubles); i++) {
    double back = as_number(number_value(doubles[i]));
    assert_int_equal(types_of(number_value(doubles[i])), TYPE_DOUBLE);
    assert_memory_equal(&back, &doubles[i], sizeof back);
  }
  assert_value(number_value(-NAN), number_value(NAN));
  assert_true(isnan(as_number(number_value(-NAN))));
}

static void numbers_wrap_to_32_bits(void **state) {
  (void)state;
  assert_true(wrap_to_int32(2147483648.0) == INT32_MIN);
  assert_true(wrap_to_int32(-4294967297.9) == -1);
  assert_true(wrap_to_int32(1e300) == 0);
  assert_true(wrap_to_int32(NAN) == 0);
}

static void numbers_are_spelled_as_in_javascript(void **state) {
  Heap *heap = *state;
  const struct {
    double number;
    const char *text;
  } cases[] = {{-0.0, "0"},
               {-12, "-12"},
               {0.1 + 0.2, "0.30000000000000004"},
               {123.456, "123.456"},
               {1e20, "100000000000000000000"},
               {1e21, "1e+21"},
               {1e-6, "0.000001"},
               {-1.5e-7, "-1.5e-7"},
               {5e-324, "5e-324"},
               {DBL_MAX, "1.7976931348623157e+308"},
               {-INFINITY, "-Infinity"},
               {NAN, "NaN"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(string_to_text(heap, string_from_number(heap, cases[i].number)).bytes, cases[i].text);
}

static void numbers_are_read_as_in_javascript(void **state) {
  Heap *heap = *state;
  const struct {
    const char *text;
    double number;
  } cases[] = {{"", 0},
               {" \n", 0},
               {"\xC2\xA0+1.\t", 1},
               {"-0", -0.0},
               {".5e1", 5},
               {"010", 10},
               {"0XfF", 255},
               {"0b11", 3},
               {"0o17", 15},
               {"0x10000000000000000", 0x1p64},
               {"-Infinity", -INFINITY}};
  const char *const malformed[] = {"1px", "1 2", "0x",  "0b2", "-0x1", "0x-1",
                                   "1e",  ".",   "inf", "1_0", "0x1p3"};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_value(number_value(string_to_number(heap, string_of(heap, cases[i].text))),
                 number_value(cases[i].number));
  for (size_t i = 0; i < COUNT_OF(malformed); i++)
    assert_true(isnan(string_to_number(heap, string_of(heap, malformed[i]))));
}

static void strings_are_ordered_by_utf16_units(void **state) {
  Heap *heap = *state;
  String *astral = string_of(heap, "\xF0\x9F\x98\x80");
  assert_int_equal(astral->length, 2);
  assert_true(string_compare(astral, string_of(heap, "\xEF\xBF\xBD")) < 0);
  String *lead = string_from_units(heap, astral->units, 1),
         *trail = string_from_units(heap, astral->units + 1, 1);
  assert_true(string_equal(string_from_text(heap, string_to_text(heap, lead)), lead));
  assert_string_equal(string_to_text(heap, string_concat(heap, lead, trail)).bytes, "\xF0\x9F\x98\x80");
}

static void only_a_canonical_number_is_an_index(void **state) {
  Heap *heap = *state;
  const char *const names[] = {"", "01", "-1", "1.0", "4294967295", "99999999999"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    Key key = key_from_string(heap, string_of(heap, names[i]));
    assert_int_equal(key.kind, KEY_NAME);
    assert_string_equal(string_to_text(heap, as_string(key_to_value(heap, key))).bytes, names[i]);
  }
  Key last = key_from_text(heap, text_of("4294967294"));
  assert_int_equal(last.kind, KEY_INDEX);
  assert_int_equal(last.id, 4294967294U);
  assert_int_equal(name_of(heap, "length"), NAME_LENGTH);
}

static void a_symbol_equals_no_other_key(void **state) {
  Heap *heap = *state;
  uint32_t symbol = key_new_symbol(heap, text_of("Symbol(a)"), false);
  assert_int_not_equal(symbol, key_new_symbol(heap, text_of("Symbol(a)"), false));
  assert_int_not_equal(symbol, name_of(heap, "Symbol(a)"));
  assert_value(key_to_value(heap, name_key(symbol)), symbol_value(symbol));
}

static void a_table_compares_keys_as_a_map_does(void **state) {
  Heap *heap = *state;
  Dict *dict = dict_new(heap);
  dict_set(heap, dict, number_value(-0.0), smi_value(1));
  dict_set(heap, dict, number_value(NAN), smi_value(2));
  dict_set(heap, dict, string_value(string_of(heap, "0")), smi_value(3));
  for (int32_t i = 1; i < 100; i++) dict_set(heap, dict, smi_value(i), TRUE_VALUE);
  assert_value(dict_get(dict, number_value(NAN)), smi_value(2));
  assert_value(dict_get(dict, string_value(string_of(heap, "0"))), smi_value(3));
  assert_true(dict_delete(heap, dict, smi_value(0)));
  assert_false(dict_delete(heap, dict, smi_value(0)));
  dict_set(heap, dict, smi_value(0), NULL_VALUE);
  assert_int_equal(dict->size, 102);
  assert_value(dict->entries[dict->count - 1].value, NULL_VALUE);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HEAP_TEST(a_number_is_a_smi_where_v8_could_use_one),
      HEAP_TEST(numbers_wrap_to_32_bits),
      HEAP_TEST(numbers_are_spelled_as_in_javascript),
      HEAP_TEST(numbers_are_read_as_in_javascript),
      HEAP_TEST(strings_are_ordered_by_utf16_units),
      HEAP_TEST(only_a_canonical_number_is_an_index),
      HEAP_TEST(a_symbol_equals_no_other_key),
      HEAP_TEST(a_table_compares_keys_as_a_map_does),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
