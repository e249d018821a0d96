#include "fix/source/mentions.h"

#include "base/hash.h"
#include "fix/source/scan.h"

// Bounds the backward scan from each mention, which would be quadratic in minified code.
enum { MAX_CALL_LENGTH = 200 };

typedef struct {
  Arena *arena;
  Mentions *out;
  uint32_t file;
  Text text;
  bool names_process;
} Reader;

static uint64_t key_of(uint32_t group, Mention mention, Text name) {
  return hash_mix(table_pair(group, mention), hash_bytes(name.bytes, name.length));
}

static uint64_t mixin_key(uint32_t group, Text class_name, Text name) {
  return hash_mix(key_of(group, MENTION_MIXIN, class_name), hash_bytes(name.bytes, name.length));
}

static void add_to_group(Reader *reader, uint32_t group, Mention mention, uint32_t start, uint32_t end) {
  Mentions *out = reader->out;
  uint64_t key = key_of(group, mention, text_between(reader->text, start, end));
  if (table_get(&out->found, key) != NONE) {
    table_set(reader->arena, &out->repeated, key, 0);
    return;
  }
  table_set(reader->arena, &out->found, key, out->places.count);
  vec_push(reader->arena, &out->places, (Place){reader->file, {start, end}});
}

static void add(Reader *reader, Mention mention, uint32_t start, uint32_t end) {
  const MentionFile *file = &reader->out->files[reader->file];
  add_to_group(reader, file->group, mention, start, end);
  if (file->is_script) add_to_group(reader, NONE, mention, start, end);
}

// A string that ends just before `end`.
static void add_quoted(Reader *reader, uint32_t end) {
  end = skip_spaces_back(reader->text, end);
  if (end < 2 || !is_one_of(reader->text.bytes[end - 1], "'\"`")) return;
  uint32_t start = end - 1;
  while (start > 0 && end - start < MAX_CALL_LENGTH &&
         reader->text.bytes[start - 1] != reader->text.bytes[end - 1])
    start--;
  add(reader, MENTION_PRESENCE, start, end - 1);
}

static void add_last_argument(Reader *reader, uint32_t at) {
  Text near =
      text_between(reader->text, at,
                   reader->text.length - at > MAX_CALL_LENGTH ? at + MAX_CALL_LENGTH : reader->text.length);
  const char *open = memchr(near.bytes, '(', near.length);
  if (open) add_quoted(reader, at + skip_brackets(near, (uint32_t)(open - near.bytes)) - 1);
}

// The last name of `a.b.c`.
static void add_end_of_chain(Reader *reader, uint32_t at) {
  uint32_t start = skip_spaces(reader->text, at), end = skip_word(reader->text, start);
  while (is_at(reader->text, end, ".") || is_at(reader->text, end, "?.")) {
    start = end + (reader->text.bytes[end] == '.' ? 1 : 2);
    end = skip_word(reader->text, start);
  }
  add(reader, MENTION_NULLISH, start, end);
}

// Past `==`, `===`, `!=` or `!==`; `at` itself if there is none.
static uint32_t skip_equality(Text text, uint32_t at) {
  if (!is_at(text, at, "==") && !is_at(text, at, "!=")) return at;
  return skip_spaces(text, at + 2 + is_at(text, at + 2, "="));
}

static bool is_nullish_word(Text word) {
  return text_is(word, "undefined") || text_is(word, "null") || text_is(word, "void");
}

static void read_member(Reader *reader, uint32_t start, uint32_t end, uint32_t next) {
  Text text = reader->text;
  uint32_t operand = skip_equality(text, next);
  bool is_compared =
      operand != next && is_nullish_word(text_between(text, operand, skip_word(text, operand)));
  if (is_compared || is_at(text, next, "??")) add(reader, MENTION_NULLISH, start, end);
}

static void read_given_value(Reader *reader, uint32_t start, uint32_t end, uint32_t next) {
  Text text = reader->text;
  if (!is_one_of(byte_at(text, next), "=:")) return;
  uint32_t value = skip_spaces(text, next + 1);
  Text word = text_between(text, value, skip_word(text, value));
  if (text_is(word, "undefined") || text_is(word, "void")) add(reader, MENTION_UNSET, start, end);
}

static bool hands_out_object_prototype(Text text, uint32_t start, uint32_t next) {
  if (!ends_at(text, start, "Object.") || is_at(text, next, ".") || skip_equality(text, next) != next)
    return false;
  uint32_t before = skip_spaces_back(text, start - (uint32_t)strlen("Object."));
  return !ends_at(text, before, "==") && !ends_at(text, before, "create(");
}

static void add_accessor(Reader *reader, uint32_t start) {
  uint32_t end = skip_word(reader->text, start);
  if (end > start && is_at(reader->text, skip_spaces(reader->text, end), "("))
    add(reader, MENTION_ACCESSOR, start, end);
}

// `at` is just past the function's name.
static void add_definition(Reader *reader, uint32_t at) {
  Text text = reader->text;
  uint32_t target = skip_spaces(text, at + 1), end = target;
  while (is_word_byte(byte_at(text, end)) || is_at(text, end, ".")) end++;
  uint32_t quote = skip_spaces(text, end + 1), name_end = skip_word(text, quote + 1);
  bool is_named = is_at(text, end, ",") && is_one_of(byte_at(text, quote), "'\"") && name_end > quote + 1 &&
                  byte_at(text, name_end) == text.bytes[quote] && is_at(text, name_end + 1, ",");
  // What a literal makes is not yet the prototype of anything.
  bool is_new = is_one_of(byte_at(text, target), "{[") &&
                is_one_of(byte_at(text, skip_spaces(text, skip_brackets(text, target))), ",)");
  if (is_at(text, at, "(") && is_named) {
    add(reader, MENTION_DEFINITION, quote + 1, name_end);
  } else if (!is_at(text, at, "(") || !is_new) {
    add(reader, MENTION_DEFINITION, at, at);
  }
}

static void add_typedef(Reader *reader, uint32_t at) {
  if (is_at(reader->text, at, "{")) at = skip_spaces(reader->text, skip_brackets(reader->text, at));
  add(reader, MENTION_TYPE, at, skip_word(reader->text, at));
}

// `at` is just past `Partial`. The keys are those that open a line, as deep as the first.
static void add_mixin(Reader *reader, uint32_t at) {
  Text text = reader->text, class_name = text_between(text, at + 1, skip_word(text, at + 1));
  uint32_t sign = skip_spaces(text, skip_brackets(text, at)), open = skip_spaces(text, sign + 1);
  if (!is_at(text, sign, "=") || !is_at(text, open, "{")) return;
  uint32_t group = reader->out->files[reader->file].group, outer = indent_at(text, at).length;
  uint32_t depth = indent_at(text, skip_trivia(text, open + 1)).length;
  for (at = open; depth > outer && at < text.length; at++) {
    if (text.bytes[at] != '\n') continue;
    uint32_t start = skip_blanks(text, at + 1), end = skip_word(text, start);
    if (start - at - 1 <= outer && !is_space(byte_at(text, start))) return;
    if (start - at - 1 == depth && is_at(text, end, ":"))
      table_set(reader->arena, &reader->out->found,
                mixin_key(group, class_name, text_between(text, start, end)), 0);
  }
}

static void read_word(Reader *reader, uint32_t start, uint32_t end) {
  Text text = reader->text, word = text_between(text, start, end);
  uint32_t next = skip_spaces(text, end);
  bool is_member = ends_at(text, start, ".");
  if (is_member) read_member(reader, start, end, next);
  read_given_value(reader, start, end, next);
  if (text_is(word, "in")) add_quoted(reader, start);
  if (is_at(word, 0, "hasOwn") || text_is(word, "propertyIsEnumerable") || ends_at(text, end, "Reflect.has"))
    add_last_argument(reader, end);
  if (text_is(word, "typeof")) add_end_of_chain(reader, end);
  if (skip_equality(text, next) != next && is_nullish_word(word))
    add_end_of_chain(reader, skip_equality(text, next));
  if (!is_member && (text_is(word, "interface") || text_is(word, "type")) && next > end) {
    uint32_t name_end = skip_word(text, next), after = skip_spaces(text, name_end);
    if (is_one_of(byte_at(text, after), "={<") || is_at(text, after, "extends"))
      add(reader, MENTION_TYPE, next, name_end);
  }
  if (text_is(word, "typedef") && ends_at(text, start, "@")) add_typedef(reader, next);
  if (text_is(word, "prototype") && hands_out_object_prototype(text, start, next))
    add(reader, MENTION_OBJECT_PROTOTYPE, end, end);
  if (is_at(word, 0, "definePropert") || is_at(word, 0, "__define") || text_is(word, "freeze"))
    add_definition(reader, next);
  if (text_is(word, "get") || text_is(word, "set")) add_accessor(reader, next);
  if (text_is(word, "readonly")) add(reader, MENTION_READ_ONLY, next, skip_word(text, next));
  if (text_is(word, "Partial") && is_at(text, end, "<") && ends_at(text, skip_spaces_back(text, start), ":"))
    add_mixin(reader, end);
  if (text_is(word, "stringify")) add(reader, MENTION_JSON, end, end);
  if (reader->names_process && text_is(word, "env") && !is_one_of(byte_at(text, next), ".[") &&
      !ends_at(text, start, "...process."))
    add(reader, MENTION_ENVIRONMENT, end, end);
}

Mentions mentions_read(Arena *arena, const MentionFile *files, uint32_t count) {
  Mentions mentions = {.files = files, .file_count = count};
  for (uint32_t file = 0; file < count; file++) {
    const MentionFile *source = &files[file];
    if (!source->is_read) continue;
    Reader reader = {arena, &mentions, file, source->text, text_contains(source->text, "process")};
    for (uint32_t at = 0; at < source->text.length; at++) {
      uint32_t end = skip_word(source->text, at);
      if (end > at) read_word(&reader, at, end);
      at = end;
    }
  }
  return mentions;
}

bool is_mentioned(const Mentions *mentions, uint32_t file, Mention mention, const char *name) {
  uint32_t group = mentions->files[file].group;
  return table_get(&mentions->found, key_of(group, mention, text_of(name))) != NONE ||
         table_get(&mentions->found, key_of(NONE, mention, text_of(name))) != NONE;
}

Place mentions_type(const Mentions *mentions, uint32_t file, Text name) {
  uint64_t key = key_of(mentions->files[file].group, MENTION_TYPE, name);
  if (table_get(&mentions->found, key) == NONE) key = key_of(NONE, MENTION_TYPE, name);
  uint32_t id = table_get(&mentions->found, key);
  return id == NONE || table_get(&mentions->repeated, key) != NONE ? NOWHERE : mentions->places.items[id];
}

bool is_mixed_into(const Mentions *mentions, uint32_t file, const char *class_name, const char *name) {
  return table_get(&mentions->found,
                   mixin_key(mentions->files[file].group, text_of(class_name), text_of(name))) != NONE;
}

// Whether the text has `variable: Class`, and the type ends there.
static bool declares_as(Text text, Text variable, const char *class_name) {
  for (uint32_t at = 0; at < text.length; at++) {
    uint32_t end = skip_word(text, at), type = skip_spaces(text, end + 1);
    if (is_at(text, end, ":") && text_equal(text_between(text, at, end), variable) &&
        text_is(text_between(text, type, skip_word(text, type)), class_name) &&
        is_one_of(byte_at(text, skip_spaces(text, skip_word(text, type))), ",)=;"))
      return true;
    at = end;
  }
  return false;
}

bool is_used_on(const Mentions *mentions, uint32_t file, const char *class_name, const char *name) {
  for (const MentionFile *source = mentions->files; source < mentions->files + mentions->file_count;
       source++) {
    Text text = source->text;
    for (uint32_t at = 0; source->is_read && source->group == mentions->files[file].group && at < text.length;
         at++) {
      uint32_t end = skip_word(text, at);
      bool is_access = end > at && is_at(text, end, ".") && !ends_at(text, at, ".") &&
                       text_is(text_between(text, end + 1, skip_word(text, end + 1)), name);
      if (is_access && declares_as(text, text_between(text, at, end), class_name)) return true;
      at = end;
    }
  }
  return false;
}

uint32_t mentions_count(const Mentions *mentions, uint32_t file, const char *name) {
  uint32_t count = 0, group = mentions->files[file].group;
  for (const MentionFile *source = mentions->files; source < mentions->files + mentions->file_count;
       source++) {
    if (!source->is_read || !(source->group == group || source->group == NONE || source->is_script)) continue;
    for (uint32_t at = 0; at < source->text.length; at++) {
      uint32_t end = skip_word(source->text, at);
      count += text_is(text_between(source->text, at, end), name);
      at = end;
    }
  }
  return count;
}
