#include "realm.h"

static void a_field_widens_for_its_whole_subtree(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId owner = built(table, "a"), below = built(table, "ab");
    assert_same_map(map_field_owner(table, below, KEY('a')), owner);
    assert_same_map(map_field_owner(table, below, KEY('z')), NO_MAP);
    assert_int_equal(store(table, owner, 'a', REPRESENTATION_SMI), FIELD_INITIALISED);
    assert_int_equal(store(table, owner, 'a', REPRESENTATION_NONE), FIELD_UNCHANGED);
    assert_int_equal(store(table, below, 'a', REPRESENTATION_DOUBLE), FIELD_DEPRECATED);
    assert_same_map(map_after_deprecation(table, below, owner), below);
    assert_int_equal(map_info(table, owner).deprecations, 1);
    assert_int_equal(store(table, owner, 'a', REPRESENTATION_SMI), FIELD_UNCHANGED);
    assert_int_equal(store(table, owner, 'a', REPRESENTATION_HEAP_OBJECT), FIELD_GENERALISED);
    assert_int_equal(map_field_representation(table, owner), REPRESENTATION_TAGGED);
    assert_same_map(built(table, "ab"), below);
  }
}

static void deprecation_drops_the_path_that_rescued_keyed_stores(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId owner = literal(table, "a");
    store(table, owner, 'a', REPRESENTATION_SMI);
    MapId named = with_keys(table, owner, 1, 24, STORE_NAMED);
    store(table, owner, 'a', REPRESENTATION_DOUBLE);
    assert_true(map_is_dictionary(table, with_keys(table, owner, 1, 24, STORE_KEYED)));
    assert_same_map(with_keys(table, owner, 1, 24, STORE_NAMED), named);
    assert_same_map(with_keys(table, owner, 1, 24, STORE_KEYED), named);
  }
}

static void deprecation_outside_the_tree_makes_a_dictionary(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId map = stored(table, map_set_prototype(table, literal(table, "a"), BASE), "b");
    store(table, map, 'b', REPRESENTATION_SMI);
    assert_int_equal(store(table, map, 'b', REPRESENTATION_DOUBLE), FIELD_DEPRECATED);
    assert_int_equal(map_is_dictionary(table, map_after_deprecation(table, map, map)),
                     target <= TARGET_NODE22);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_field_widens_for_its_whole_subtree),
      cmocka_unit_test(deprecation_drops_the_path_that_rescued_keyed_stores),
      cmocka_unit_test(deprecation_outside_the_tree_makes_a_dictionary),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
