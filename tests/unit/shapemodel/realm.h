// What the tests of the model share: a table, and ways to build objects in it.
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shapemodel/map.h"

#define OBJECT_PROTOTYPE ((ObjectId){1})
#define ARRAY_PROTOTYPE ((ObjectId){2})
#define BASE ((ObjectId){3})
#define MIXIN ((ObjectId){4})
#define KEY(letter) ((KeyId){letter})

#define assert_same_map(left, right) assert_int_equal((left).index, (right).index)
#define assert_other_map(left, right) assert_int_not_equal((left).index, (right).index)

// Runs the statement after it once for each target, with `target` and a new `table`.
#define FOR_EACH_TARGET                                                                     \
  for (Target target = 0; target < TARGET_COUNT; target++)                                  \
    for (MapTable *table = map_table_new(target, OBJECT_PROTOTYPE, ARRAY_PROTOTYPE); table; \
         map_table_free(table), table = NULL)

// In these, each letter of `keys` is a key.
MapId stored(MapTable *table, MapId from, const char *keys);
MapId literal(MapTable *table, const char *keys);
// `{}`, then a store for each key.
MapId built(MapTable *table, const char *keys);
// `{ ...source }` at `site`.
MapId spread(MapTable *table, MapId source, uint32_t site);

// Adds `count` keys, numbered from `first`.
MapId with_keys(MapTable *table, MapId from, uint32_t first, uint32_t count, StoreKind kind);
// Which of the keys numbered from `first` makes a dictionary, counting from 1.
uint32_t fatal_key(MapTable *table, MapId from, uint32_t first, StoreKind kind);
// Stores a value in an existing field.
FieldChange store(MapTable *table, MapId map, char key, Representation value);
