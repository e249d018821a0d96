// UTF-8, and positions in it.
#include "base/span.h"
#include "check.h"

#define SMILE "\xF0\x9F\x98\x80"

static void code_points_survive_the_trip(void **state) {
  (void)state;
  const uint32_t points[] = {0, 0x7F, 0x80, 0x7FF, 0x800, 0xD800, 0xFFFF, 0x10000, 0x10FFFF};
  Arena arena = {0};
  Buffer buffer = {.arena = &arena};
  for (size_t i = 0; i < COUNT_OF(points); i++) buffer_add_code_point(&buffer, points[i]);
  Text text = {buffer_string(&buffer), buffer.count};
  assert_int_equal(text.length, 23);
  assert_int_equal(utf16_length(text), 11);
  uint32_t offset = 0;
  for (size_t i = 0; i < COUNT_OF(points); i++) assert_int_equal(utf8_next(text, &offset), points[i]);
  arena_free(&arena);
}

static void malformed_text_is_read_a_byte_at_a_time(void **state) {
  (void)state;
  const char *const samples[] = {"\x80", "\xC0\x80", "\xE0\x80\x80", "\xE2\x82", "\xC3(", "\xF4\x90\x80\x80"};
  for (size_t i = 0; i < COUNT_OF(samples); i++) {
    uint32_t offset = 0;
    assert_int_equal(utf8_next(text_of(samples[i]), &offset), REPLACEMENT_CHARACTER);
    assert_int_equal(offset, 1);
  }
}

static void assert_place(const LineIndex *index, uint32_t offset, uint32_t line, uint32_t column) {
  Position position = line_index_position(index, offset);
  assert_int_equal(position.line, line);
  assert_int_equal(position.column, column);
  assert_int_equal(line_index_offset(index, position), offset);
}

static void lines_end_in_three_ways_and_a_bom_takes_no_column(void **state) {
  (void)state;
  Arena arena = {0};
  LineIndex index = line_index_build(&arena, text_of("\xEF\xBB\xBFx\r\ny\rz\n"));
  assert_place(&index, 3, 1, 1);
  assert_place(&index, 6, 2, 1);
  assert_place(&index, 9, 3, 2);
  assert_place(&index, 10, 4, 1);
  assert_int_equal(line_index_line(&index, 1).end, 4);
  assert_int_equal(line_index_offset(&index, (Position){1, 99}), 4);
  assert_int_equal(line_index_offset(&index, (Position){99, 1}), 10);
  arena_free(&arena);
}

static void columns_count_utf16_units_on_a_long_line(void **state) {
  (void)state;
  Arena arena = {0};
  Buffer buffer = {.arena = &arena};
  buffer_add_string(&buffer, "\xC3\xA9\n");
  for (int i = 0; i < 400; i++) buffer_add_string(&buffer, SMILE "x");
  LineIndex index = line_index_build(&arena, text_of(buffer_string(&buffer)));
  for (uint32_t i = 0; i <= 400; i++) assert_place(&index, 3 + 5 * i, 2, 1 + 3 * i);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(code_points_survive_the_trip),
      cmocka_unit_test(malformed_text_is_read_a_byte_at_a_time),
      cmocka_unit_test(lines_end_in_three_ways_and_a_bom_takes_no_column),
      cmocka_unit_test(columns_count_utf16_units_on_a_long_line),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
