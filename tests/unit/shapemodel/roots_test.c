#include "realm.h"

static void literals_share_a_root_by_size(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    assert_same_map(map_root_literal(table, 2, 1), map_root_literal(table, 2, 2));
    assert_other_map(literal(table, "ab"), literal(table, "ba"));
    assert_other_map(literal(table, "abc"), stored(table, literal(table, "ab"), "c"));
    assert_int_equal(map_info(table, literal(table, "abc")).inobject_slots, 3);
  }
}

static void only_a_literal_of_four_keys_meets_a_built_object(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    assert_other_map(literal(table, "abc"), built(table, "abc"));
    assert_same_map(literal(table, "abcd"), built(table, "abcd"));
    assert_same_map(map_root_create(table, OBJECT_PROTOTYPE), literal(table, ""));
  }
}

static MapId wide_literal(MapTable *table, uint32_t count, uint32_t site) {
  return with_keys(table, map_root_literal(table, count, site), 1, count, STORE_DEFINE);
}

static void a_literal_of_128_keys_is_private_or_a_dictionary(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    assert_same_map(wide_literal(table, 127, 1), wide_literal(table, 127, 2));
    assert_false(map_is_dictionary(table, wide_literal(table, 127, 1)));
    MapId wide = wide_literal(table, 128, 1);
    assert_same_map(wide, wide_literal(table, 128, 1));
    assert_int_equal(map_is_dictionary(table, wide), target >= TARGET_NODE26);
    assert_int_equal(map_equal(wide, wide_literal(table, 128, 2)), target >= TARGET_NODE26);
  }
}

static void json_uses_the_roots_of_literals(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    assert_same_map(map_root_json(table, 127), map_root_literal(table, 127, 0));
    assert_true(map_is_dictionary(table, map_root_json(table, 128)));
  }
}

static void each_constructor_and_created_prototype_has_a_root(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId constructed = map_root_constructor(table, BASE, 2, HOLEY_ELEMENTS);
    assert_other_map(constructed, map_root_constructor(table, BASE, 2, HOLEY_ELEMENTS));
    assert_other_map(constructed, map_root_create(table, BASE));
    assert_same_map(map_root_create(table, BASE), map_root_create(table, BASE));
    assert_other_map(map_root_create(table, BASE), map_root_create(table, MIXIN));
    assert_int_equal(map_info(table, map_root_create(table, BASE)).inobject_slots, 4);
  }
}

static void an_object_without_a_prototype_is_born_a_dictionary(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId root = map_root_create(table, NO_OBJECT);
    assert_true(map_is_dictionary(table, root));
    assert_same_map(stored(table, root, "ab"), map_root_create(table, NO_OBJECT));
  }
}

static uint32_t slots_for(MapTable *table, uint32_t expected_fields) {
  return map_info(table, map_root_constructor(table, BASE, expected_fields, HOLEY_ELEMENTS)).inobject_slots;
}

static void the_seventh_construction_trims_the_slack(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    assert_int_equal(slots_for(table, 0), 10);
    assert_int_equal(slots_for(table, 1), 9);
    assert_int_equal(slots_for(table, 300), 252);
    MapId root = map_root_constructor(table, BASE, 3, HOLEY_ELEMENTS);
    MapId map = stored(table, root, "abc");
    for (int i = 0; i < 6; i++) map_note_construction(table, root);
    assert_int_equal(map_info(table, map).inobject_slots, 11);
    map_note_construction(table, root);
    assert_int_equal(map_info(table, map).inobject_slots, 3);
    assert_same_map(stored(table, root, "abc"), map);
  }
}

static void spread_keeps_a_plain_map_from_node_22(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    bool keeps = target != TARGET_NODE20;
    MapId source = built(table, "ab");
    assert_int_equal(map_equal(spread(table, source, 1), source), keeps);
    assert_same_map(spread(table, source, 1), spread(table, source, 1));
    assert_int_equal(map_equal(spread(table, source, 1), spread(table, source, 2)), keeps);
    MapId extended = stored(table, spread(table, source, 1), "c");
    assert_int_equal(map_equal(extended, stored(table, spread(table, source, 1), "c")), keeps);
  }
}

static void spread_of_other_objects_starts_from_a_shared_root(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    assert_same_map(map_root_clone(table, map_root_create(table, NO_OBJECT), 1), literal(table, ""));
    assert_same_map(map_root_clone(table, NO_MAP, 1), literal(table, ""));
    if (target == TARGET_NODE20) continue;
    MapId instance = stored(table, map_root_constructor(table, BASE, 2, HOLEY_ELEMENTS), "ab");
    assert_same_map(spread(table, instance, 1), literal(table, "ab"));
    MapId frozen = map_set_integrity(table, literal(table, "ab"), INTEGRITY_FROZEN);
    assert_same_map(spread(table, frozen, 1), literal(table, "ab"));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(literals_share_a_root_by_size),
      cmocka_unit_test(only_a_literal_of_four_keys_meets_a_built_object),
      cmocka_unit_test(a_literal_of_128_keys_is_private_or_a_dictionary),
      cmocka_unit_test(json_uses_the_roots_of_literals),
      cmocka_unit_test(each_constructor_and_created_prototype_has_a_root),
      cmocka_unit_test(an_object_without_a_prototype_is_born_a_dictionary),
      cmocka_unit_test(the_seventh_construction_trims_the_slack),
      cmocka_unit_test(spread_keeps_a_plain_map_from_node_22),
      cmocka_unit_test(spread_of_other_objects_starts_from_a_shared_root),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
