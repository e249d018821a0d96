// What the source says of a property anywhere, run or not. It is read from the bare text, so a comment or a
// string can only make a fix more cautious.
#pragma once
#include "base/span.h"
#include "base/table.h"

typedef enum {
  MENTION_PRESENCE,  // `'k' in o`, `hasOwnProperty('k')`
  MENTION_NULLISH,   // `o.k === undefined`, `o.k == null`, `o.k ?? v`, `typeof o.k`
  MENTION_UNSET,     // `o.k = undefined`, `k: void 0`
  MENTION_TYPE,      // `interface K`, `type K`, `@typedef {T} K`
  MENTION_ACCESSOR,  // `get k(`, `set k(`
  MENTION_READ_ONLY, // `readonly k`
  MENTION_MIXIN,     // `mixin: Partial<C> = { k: v }`, by the class and the key.
  // `defineProperty(o, 'k'`. With no name, any other use of it, of its kin or of `freeze`: anything that
  // could change how a store to an inheriting object behaves.
  MENTION_DEFINITION,
  // These have no name.
  MENTION_OBJECT_PROTOTYPE, // It is handed to something, which may give it a setter or freeze it.
  MENTION_JSON,             // `stringify`, which leaves out `undefined` but not `NaN`.
  MENTION_ENVIRONMENT,      // `process.env` is used as a value, so any variable may hold it.
} Mention;

typedef struct {
  const char *path;
  Text text;
  uint32_t group; // NONE if what it says holds for every group.
  bool is_read;
  bool is_script; // What it says holds for every other group too.
} MentionFile;

typedef struct {
  const MentionFile *files; // By Place.file.
  uint32_t file_count;
  Table found;       // By group, mention and name: an index in `places`.
  Vec(Place) places; // The first of each.
  Table repeated;    // Those that have several.
} Mentions;

Mentions mentions_read(Arena *arena, const MentionFile *files, uint32_t count);
// Whether code that is connected with `file` has such a mention.
bool is_mentioned(const Mentions *mentions, uint32_t file, Mention mention, const char *name);
// Where the name of a type ends in its declaration; NOWHERE if it has none, or several.
Place mentions_type(const Mentions *mentions, uint32_t file, Text name);
// Whether a literal that is declared as a part of the class has that key.
bool is_mixed_into(const Mentions *mentions, uint32_t file, const char *class_name, const char *name);
// Whether connected code reads or sets the property on a variable that its file declares with the class.
bool is_used_on(const Mentions *mentions, uint32_t file, const char *class_name, const char *name);
// How often the name stands as a word in the code that is connected with `file`.
uint32_t mentions_count(const Mentions *mentions, uint32_t file, const char *name);
