// Immutable strings of UTF-16 code units, and the property keys made from them.
#pragma once
#include "run/heap/heap.h"

// Where a string came from, which decides what it costs as a key.
typedef enum {
  STRING_DATA,
  STRING_CONSTANT, // The source spells it.
  STRING_LISTED,   // An enumeration gave it.
} StringOrigin;

// How V8 holds a string. Each has two maps: for units of one byte, and of two.
typedef enum { FORM_FLAT, FORM_JOINED, FORM_SLICED, FORM_INTERNED } StringForm;

enum { MIN_SHARING_LENGTH = 13 }; // V8 copies a shorter join or slice.

struct String {
  uint32_t length;
  uint32_t key : 26; // Its id plus one, once it has been used as a name.
  uint32_t origin : 2;
  uint32_t form : 2;        // As it was made: flat, joined or sliced.
  uint32_t is_measured : 1; // Whether `is_wide` is known yet.
  uint32_t is_wide : 1;     // V8 gives it two bytes for each unit.
  uint64_t hash;            // 0 until asked for.
  uint16_t units[];
};

// With zeroed units, for the caller to fill.
String *string_new(Heap *heap, uint32_t length);
String *string_from_units(Heap *heap, const uint16_t *units, uint32_t length);
String *string_from_text(Heap *heap, Text utf8);
String *string_from_number(Heap *heap, double number);
String *string_concat(Heap *heap, String *left, String *right);
String *string_part(Heap *heap, String *whole, uint32_t start, uint32_t end);
// Which of V8's maps for strings it has: twice its StringForm, and one more if it is wide.
uint32_t string_map(String *string);
// As NUL-terminated UTF-8, valid until the episode ends.
Text string_to_text(Heap *heap, const String *string);
// ECMAScript's StringToNumber.
double string_to_number(Heap *heap, const String *string);
bool string_equal(const String *left, const String *right);
int string_compare(const String *left, const String *right);
uint64_t string_hash(String *string);

typedef enum { KEY_NAME, KEY_INDEX, KEY_UNKNOWN } KeyKind;

typedef struct {
  KeyKind kind;
  uint32_t id; // In facts->keys, for a name or symbol; the index itself; or a seed for an unknown key.
} Key;

// Names and symbols whose ids are fixed.
enum {
#define NAME(id, text) NAME_##id,
#define SYMBOL(id, text) SYMBOL_##id,
#include "run/heap/keys.def"
#undef NAME
#undef SYMBOL
  SYMBOL_UNKNOWN_PART, // Private: the unknown that holds what an open object may have besides.
};

static inline Key name_key(uint32_t id) { return (Key){KEY_NAME, id}; }
static inline Key index_key(uint32_t index) { return (Key){KEY_INDEX, index}; }

void keys_init(Heap *heap);
Key key_from_text(Heap *heap, Text utf8);
Key key_from_string(Heap *heap, String *string);
// The name that stands for an unknown one.
Key key_invent(Heap *heap, uint32_t seed);
// A string or symbol; `key` must be known.
Value key_to_value(Heap *heap, Key key);
// The same, for a key that does not come from the source.
Value key_to_value_from(Heap *heap, Key key, StringOrigin origin);
// `text` is how reports spell it: `Symbol(x)` or `#x`.
uint32_t key_new_symbol(Heap *heap, Text text, bool is_private);
uint32_t key_of_symbol(Heap *heap, uint32_t identity, Text text, bool is_private);

static inline const KeyInfo *key_info(const Heap *heap, uint32_t id) { return &heap->keys.items[id]; }
