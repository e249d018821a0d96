#include "realm.h"
#include "shapemodel/cache.h"

static void targets_are_found_by_name(void **state) {
  (void)state;
  Target target;
  assert_true(target_from_name("node22", &target));
  assert_int_equal(target, TARGET_NODE22);
  assert_false(target_from_name("node21", &target));
  assert_false(target_traits(TARGET_NODE22)->fill_repacks);
  assert_true(target_traits(TARGET_NODE24)->fill_repacks);
}

static void the_fifth_map_makes_a_cache_megamorphic(void **state) {
  (void)state;
  const char *names[] = {"unknown",     "monomorphic", "polymorphic",
                         "polymorphic", "polymorphic", "megamorphic"};
  for (uint32_t count = 0; count <= 5; count++)
    assert_string_equal(cache_state_name(cache_state(DEFAULT_TARGET, count)), names[count]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(targets_are_found_by_name),
      cmocka_unit_test(the_fifth_map_makes_a_cache_megamorphic),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
