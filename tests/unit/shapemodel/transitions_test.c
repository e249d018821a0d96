#include "realm.h"

#define GETTER ((ObjectId){10})
#define SETTER ((ObjectId){11})

static void maps_point_back_and_list_their_properties(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId map = stored(table, literal(table, "ab"), "c");
    MapInfo info = map_info(table, map);
    assert_same_map(info.parent, literal(table, "ab"));
    assert_same_map(info.root, map_root_literal(table, 2, 0));
    assert_int_equal(info.property_count, 3);
    MapProperty properties[3];
    map_properties(table, map, properties);
    for (int i = 0; i < 3; i++) {
      assert_int_equal(properties[i].key.index, 'a' + i);
      assert_int_equal(properties[i].is_inobject, i < 2);
    }
  }
}

static void the_1537th_transition_is_not_shared(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId root = literal(table, "");
    for (uint32_t key = 1; key <= 1537; key++) {
      MapId first = with_keys(table, root, key, 1, STORE_NAMED);
      assert_false(map_is_dictionary(table, first));
      assert_int_equal(map_equal(first, with_keys(table, root, key, 1, STORE_NAMED)), key <= 1536);
    }
  }
}

static void attributes_are_part_of_the_path_however_they_came(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId defined = map_add_field(table, literal(table, ""), KEY('a'), ATTRIBUTE_READ_ONLY, STORE_DEFINE);
    assert_other_map(defined, built(table, "a"));
    MapId changed = map_reconfigure(table, built(table, "ab"), KEY('a'), ATTRIBUTE_READ_ONLY);
    assert_same_map(changed, stored(table, defined, "b"));
    assert_same_map(map_reconfigure(table, changed, KEY('a'), 0), built(table, "ab"));
  }
}

static void an_accessor_is_fast_for_one_pair_of_functions(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId from = literal(table, "a");
    MapId map = map_define_accessor(table, from, KEY('g'), 0, GETTER, NO_OBJECT);
    assert_false(map_is_dictionary(table, map));
    assert_same_map(map_field_owner(table, map, KEY('g')), NO_MAP);
    assert_same_map(map, map_define_accessor(table, from, KEY('g'), 0, GETTER, NO_OBJECT));
    assert_true(map_is_dictionary(table, map_define_accessor(table, from, KEY('g'), 0, SETTER, NO_OBJECT)));
    assert_true(map_is_dictionary(table, map_define_accessor(table, from, KEY('a'), 0, GETTER, NO_OBJECT)));
  }
}

static void only_the_newest_accessor_can_be_completed(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId half = map_define_accessor(table, literal(table, "a"), KEY('g'), 0, GETTER, NO_OBJECT);
    assert_int_equal(
        map_info(table, map_define_accessor(table, half, KEY('g'), 0, GETTER, SETTER)).property_count, 2);
    assert_true(map_is_dictionary(
        table, map_define_accessor(table, stored(table, half, "b"), KEY('g'), 0, GETTER, SETTER)));
    assert_same_map(map_reconfigure(table, half, KEY('g'), 0), stored(table, literal(table, "a"), "g"));
  }
}

static void integrity_levels_are_shared_except_by_dictionaries(void **state) {
  (void)state;
  static const ElementsKind kinds[] = {HOLEY_ELEMENTS, HOLEY_NONEXTENSIBLE_ELEMENTS, HOLEY_SEALED_ELEMENTS,
                                       HOLEY_FROZEN_ELEMENTS};
  FOR_EACH_TARGET {
    for (Integrity level = INTEGRITY_NONEXTENSIBLE; level <= INTEGRITY_FROZEN; level++) {
      MapId map = map_set_integrity(table, literal(table, "a"), level);
      assert_same_map(map, map_set_integrity(table, literal(table, "a"), level));
      assert_int_equal(map_info(table, map).elements, kinds[level]);
      assert_int_equal(map_info(table, map).integrity, level);
    }
    MapId array = map_set_integrity(table, map_root_array(table, PACKED_SMI_ELEMENTS), INTEGRITY_FROZEN);
    assert_int_equal(map_info(table, array).elements, PACKED_FROZEN_ELEMENTS);
    MapId dictionary = map_normalise(table, literal(table, "a"));
    assert_other_map(map_set_integrity(table, dictionary, INTEGRITY_FROZEN),
                     map_set_integrity(table, dictionary, INTEGRITY_FROZEN));
  }
}

static void the_prototype_comes_first_from_node_24(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId late = map_set_prototype(table, built(table, "a"), BASE);
    assert_same_map(late, map_set_prototype(table, built(table, "a"), BASE));
    assert_other_map(late, map_set_prototype(table, built(table, "a"), MIXIN));
    assert_false(map_is_dictionary(table, map_set_prototype(table, built(table, "a"), NO_OBJECT)));
    MapId early = stored(table, map_set_prototype(table, literal(table, ""), BASE), "a");
    assert_int_equal(map_equal(early, late), target >= TARGET_NODE24);
    assert_int_equal(map_equal(stored(table, late, "b"), stored(table, late, "b")), target >= TARGET_NODE24);
  }
}

static void the_elements_kind_comes_first(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    MapId smis = map_root_array(table, PACKED_SMI_ELEMENTS),
          doubles = map_root_array(table, HOLEY_DOUBLE_ELEMENTS);
    assert_other_map(smis, doubles);
    assert_same_map(map_set_elements(table, smis, HOLEY_DOUBLE_ELEMENTS), doubles);
    assert_same_map(map_set_elements(table, doubles, PACKED_SMI_ELEMENTS), smis);
    assert_same_map(map_set_elements(table, stored(table, smis, "a"), HOLEY_DOUBLE_ELEMENTS),
                    stored(table, doubles, "a"));
    MapId sparse = map_set_elements(table, built(table, "a"), DICTIONARY_ELEMENTS);
    assert_false(map_is_dictionary(table, sparse));
    assert_same_map(sparse,
                    stored(table, map_set_elements(table, literal(table, ""), DICTIONARY_ELEMENTS), "a"));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(maps_point_back_and_list_their_properties),
      cmocka_unit_test(the_1537th_transition_is_not_shared),
      cmocka_unit_test(attributes_are_part_of_the_path_however_they_came),
      cmocka_unit_test(an_accessor_is_fast_for_one_pair_of_functions),
      cmocka_unit_test(only_the_newest_accessor_can_be_completed),
      cmocka_unit_test(integrity_levels_are_shared_except_by_dictionaries),
      cmocka_unit_test(the_prototype_comes_first_from_node_24),
      cmocka_unit_test(the_elements_kind_comes_first),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
