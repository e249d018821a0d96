// Tables that have grown apart, and are joined again.
#include "shapemodel/merge.h"

#include "realm.h"

enum { MOST_IDS = 256 };

typedef struct {
  uint32_t keys[MOST_IDS], objects[MOST_IDS], maps[MOST_IDS];
} Ids;

// The tables have `shared` maps in common, and mean the same by every key and object.
static Ids ids_for(uint32_t shared) {
  Ids ids;
  for (uint32_t i = 0; i < MOST_IDS; i++) {
    ids.keys[i] = ids.objects[i] = i;
    ids.maps[i] = i < shared ? i : UNMATCHED;
  }
  return ids;
}

static void merge(MapTable *table, MapTable *part, Ids *ids) {
  map_table_merge(table, part, (MapRenaming){ids->keys, ids->objects, ids->maps});
  map_table_merge_fields(table, part, ids->maps);
  map_table_free(part);
}

static MapId match_of(const Ids *ids, MapId map) { return (MapId){ids->maps[map.index]}; }

static void equal_paths_meet_and_others_stay_apart(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    built(table, "a");
    Ids ids = ids_for(map_table_size(table));
    MapTable *part = map_table_copy(table);
    MapId other_order = built(part, "acb"), same = built(part, "abc"), in_literal = literal(part, "ab");
    MapId own = built(table, "abc");
    merge(table, part, &ids);
    assert_same_map(match_of(&ids, same), own);
    assert_other_map(match_of(&ids, other_order), own);
    assert_same_map(match_of(&ids, other_order), built(table, "acb"));
    assert_same_map(match_of(&ids, in_literal), literal(table, "ab"));
  }
}

static void keys_and_prototypes_are_renamed(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    Ids ids = ids_for(map_table_size(table));
    MapTable *part = map_table_copy(table);
    MapId theirs = stored(part, map_root_create(part, BASE), "x");
    MapId own = stored(table, map_root_create(table, MIXIN), "y");
    ids.keys['x'] = 'y';
    ids.objects[BASE.index] = MIXIN.index;
    merge(table, part, &ids);
    assert_same_map(match_of(&ids, theirs), own);
  }
}

static void a_field_holds_what_either_table_stored(void **state) {
  (void)state;
  FOR_EACH_TARGET {
    Ids ids = ids_for(map_table_size(table));
    MapTable *part = map_table_copy(table);
    store(part, built(part, "a"), 'a', REPRESENTATION_DOUBLE);
    MapId own = built(table, "a");
    store(table, own, 'a', REPRESENTATION_SMI);
    merge(table, part, &ids);
    assert_int_equal(map_field_representation(table, own), REPRESENTATION_DOUBLE);
    assert_int_equal(map_info(table, own).deprecations, 1);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(equal_paths_meet_and_others_stay_apart),
      cmocka_unit_test(keys_and_prototypes_are_renamed),
      cmocka_unit_test(a_field_holds_what_either_table_stored),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
