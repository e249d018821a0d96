#include "realm.h"

static void keyed_stores_meet_the_soft_limit(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    assert_int_equal(fatal_key(table, literal(table, ""), 1000, STORE_KEYED), 20);
    assert_int_equal(fatal_key(table, literal(table, "a"), 1000, STORE_KEYED), 16);
    assert_int_equal(fatal_key(table, literal(table, "abcdefghijkl"), 1000, STORE_KEYED), 16);
    assert_int_equal(fatal_key(table, literal(table, "abcdefghijklmnop"), 1000, STORE_KEYED), 19);
    assert_int_equal(
        fatal_key(table, map_root_constructor(table, BASE, 0, HOLEY_ELEMENTS), 1000, STORE_KEYED), 26);
    MapId trimmed = map_root_constructor(table, BASE, 0, HOLEY_ELEMENTS);
    for (int i = 0; i < 7; i++) map_note_construction(table, trimmed);
    assert_int_equal(fatal_key(table, trimmed, 1000, STORE_KEYED), 16);
  }
}

static void an_existing_path_rescues_keyed_stores(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId root = literal(table, "");
    assert_true(map_is_dictionary(table, with_keys(table, root, 1, 24, STORE_KEYED)));
    MapId named = with_keys(table, root, 1, 24, STORE_NAMED);
    assert_false(map_is_dictionary(table, named));
    assert_same_map(with_keys(table, root, 1, 24, STORE_KEYED), named);
  }
}

static void named_stores_reach_1020_properties(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    assert_int_equal(fatal_key(table, literal(table, ""), 1, STORE_NAMED), 1021);
    assert_int_equal(fatal_key(table, literal(table, ""), 2000, STORE_DEFINE), 1021);
  }
}

static void overwritten_fields_are_limited_up_to_node_22(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId map = literal(table, "");
    for (uint32_t key = 1; key <= 140 && !map_is_dictionary(table, map); key++) {
      map_note_overwrite(table, map);
      map = with_keys(table, map, key, 1, STORE_NAMED);
    }
    assert_int_equal(map_is_dictionary(table, map), target <= TARGET_NODE22);
  }
}

static void delete_rolls_back_only_the_newest_property_on_node_20(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    assert_true(map_is_dictionary(table, map_delete(table, built(table, "abc"), KEY('a'))));
    assert_true(map_is_dictionary(table, map_delete(table, built(table, "abc"), KEY('b'))));
    MapId cut = map_delete(table, built(table, "abc"), KEY('c'));
    assert_int_equal(map_equal(cut, built(table, "ab")), target == TARGET_NODE20);
    assert_int_equal(map_is_dictionary(table, cut), target != TARGET_NODE20);
  }
}

static void dictionaries_share_a_map_by_prototype(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId plain = map_normalise(table, literal(table, "ab"));
    assert_same_map(plain, map_normalise(table, built(table, "xyz")));
    assert_other_map(plain, map_normalise(table, map_root_create(table, BASE)));
    assert_same_map(stored(table, plain, "a"), plain);
    assert_same_map(map_delete(table, plain, KEY('a')), plain);
    assert_int_equal(map_info(table, plain).property_count, 0);
  }
}

static void a_prototype_has_a_private_fast_map(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId dictionary = map_normalise(table, literal(table, "ab"));
    MapId prototype = map_become_prototype(table, dictionary);
    assert_false(map_is_dictionary(table, prototype));
    assert_other_map(prototype, map_become_prototype(table, dictionary));
    assert_same_map(map_become_prototype(table, prototype), prototype);
    assert_same_map(map_delete(table, stored(table, prototype, "xy"), KEY('x')), prototype);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(keyed_stores_meet_the_soft_limit),
      cmocka_unit_test(an_existing_path_rescues_keyed_stores),
      cmocka_unit_test(named_stores_reach_1020_properties),
      cmocka_unit_test(overwritten_fields_are_limited_up_to_node_22),
      cmocka_unit_test(delete_rolls_back_only_the_newest_property_on_node_20),
      cmocka_unit_test(dictionaries_share_a_map_by_prototype),
      cmocka_unit_test(a_prototype_has_a_private_fast_map),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
