// RegExp objects: making them, what they tell about themselves, and the cache of compiled patterns.
#include "run/builtins/builtins.h"
#include "run/builtins/text/matching.h"

enum { MAX_CACHED_UNITS = 1 << 19 };

// It outlives episodes, and RegExp.prototype's data points to it.
typedef struct {
  Table ids; // By the hash of source and flags.
  Vec(const Regexp *) patterns;
  uint32_t units;
  RegexpMatcher matcher;
} PatternCache;

static PatternCache *pattern_cache(Vm *vm) {
  return *(PatternCache **)vm->intrinsics[INTRINSIC_REGEXP_PROTOTYPE]->data;
}

RegexpMatcher *regexp_matcher(Vm *vm) { return &pattern_cache(vm)->matcher; }

static const Regexp *unknown_pattern(Vm *vm, uint32_t flags) {
  Regexp *pattern = ARENA_NEW(vm->heap.arena, Regexp);
  *pattern = (Regexp){.status = REGEXP_UNSUPPORTED, .flags = flags};
  vec_push(vm->heap.arena, &pattern->groups, (Utf16){0});
  return pattern;
}

const Regexp *regexp_compiled(Vm *vm, Value source, uint32_t flags) {
  if (!is_string(source)) return unknown_pattern(vm, flags);
  PatternCache *cache = pattern_cache(vm);
  uint64_t key = hash_mix(string_hash(as_string(source)), flags);
  uint32_t id = table_get(&cache->ids, key), length = as_string(source)->length;
  if (id != NONE) return cache->patterns.items[id];
  if (cache->units + length >= MAX_CACHED_UNITS)
    return vm_tick(vm, length) ? regexp_compile(vm->heap.arena, units_of(source), flags)
                               : unknown_pattern(vm, flags);
  Arena *lasting = &vm->heap.lasting;
  const Regexp *pattern = regexp_compile(lasting, units_of(source), flags);
  cache->units += length + 1;
  table_set(lasting, &cache->ids, key, cache->patterns.count);
  vec_push(lasting, &cache->patterns, pattern);
  return pattern;
}

static Value new_regexp(Vm *vm, RegexpData data, Value new_target) {
  Object *regexp = vm_new_builtin(vm, OBJECT_REGEXP, vm->intrinsics[INTRINSIC_REGEXP_PROTOTYPE], new_target,
                                  HOLEY_ELEMENTS);
  *(RegexpData *)object_add_data(&vm->heap, regexp, sizeof data) = data;
  object_install(&vm->heap, regexp, NAME_LAST_INDEX, smi_value(0),
                 ATTRIBUTE_DONT_ENUM | ATTRIBUTE_DONT_DELETE);
  return object_value(regexp);
}

Value regexp_literal(Vm *vm, String *source, String *flags) {
  RegexpData data = {.source = string_value(source)};
  regexp_parse_flags(units_of(string_value(flags)), &data.flags);
  return new_regexp(vm, data, UNDEFINED);
}

Value regexp_create(Vm *vm, Value pattern, Value flags, Value new_target) {
  RegexpData data = {.source = empty_string(vm)};
  if (is_kind(pattern, OBJECT_REGEXP)) {
    data = *regexp_data(pattern);
  } else if (!is_undefined(pattern)) {
    data.source = vm_to_string(vm, pattern);
  }
  Value letters = is_undefined(flags) ? UNDEFINED : vm_to_string(vm, flags);
  // With unknown flags, nothing is known of what it matches.
  if (is_unknown(letters)) data.source = letters;
  if (is_string(letters) && !regexp_parse_flags(units_of(letters), &data.flags))
    return vm_fail(vm, INTRINSIC_SYNTAX_ERROR_PROTOTYPE);
  if (is_string(data.source)) charge_characters(vm, as_string(data.source)->length);
  if (regexp_compiled(vm, data.source, data.flags)->status == REGEXP_INVALID)
    return vm_fail(vm, INTRINSIC_SYNTAX_ERROR_PROTOTYPE);
  return new_regexp(vm, data, new_target);
}

static Value regexp_constructor(Vm *vm, const Call *call) {
  Value pattern = argument(call, 0), flags = argument(call, 1);
  if (is_undefined(call->new_target) && is_kind(pattern, OBJECT_REGEXP) && is_undefined(flags))
    return pattern;
  return regexp_create(vm, pattern, flags, call->new_target);
}

static const char *line_end_escape(uint32_t unit) {
  return unit == '\n' ? "n" : unit == '\r' ? "r" : unit == 0x2028 ? "u2028" : unit == 0x2029 ? "u2029" : NULL;
}

// Escaped so that it could stand between slashes.
static void append_source(StringBuilder *builder, Value regexp) {
  Value source = regexp_data(regexp)->source;
  builder->is_unknown |= !is_string(source);
  if (is_string(source) && as_string(source)->length == 0) append_ascii(builder, "(?:)");
  bool escaped = false, in_class = false;
  for (uint32_t i = 0; !builder->is_unknown && i < as_string(source)->length; i++) {
    uint16_t unit = as_string(source)->units[i];
    const char *line_end = line_end_escape(unit);
    if (!escaped && (line_end || (unit == '/' && !in_class))) append_ascii(builder, "\\");
    if (line_end) append_ascii(builder, line_end);
    if (!line_end) append_units(builder, &unit, 1);
    if (!escaped && (unit == '[' || unit == ']')) in_class = unit == '[';
    escaped = !escaped && unit == '\\';
  }
}

enum { SPELL_SOURCE = 1, SPELL_FLAGS = 2, SPELL_LITERAL = 3 };

static bool is_regexp_prototype(const Vm *vm, Value value) {
  return value_is(value, object_value(vm->intrinsics[INTRINSIC_REGEXP_PROTOTYPE]));
}

static Value regexp_spell(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_REGEXP)) {
    // Only `source` needs a real one; the others read properties.
    bool needs_brand = call->variant == SPELL_SOURCE && !is_regexp_prototype(vm, call->self);
    return needs_brand ? wrong_receiver(vm, call, TYPE_STRING) : unknown_string_result(vm, call);
  }
  const char *slash = call->variant == SPELL_LITERAL ? "/" : "";
  StringBuilder builder = {.vm = vm};
  append_ascii(&builder, slash);
  if (call->variant & SPELL_SOURCE) append_source(&builder, call->self);
  append_ascii(&builder, slash);
  for (uint32_t bit = 0; (call->variant & SPELL_FLAGS) && REGEXP_FLAG_LETTERS[bit]; bit++)
    if (regexp_data(call->self)->flags >> bit & 1)
      append_code_point(&builder, (uint8_t)REGEXP_FLAG_LETTERS[bit]);
  return built_string(&builder, call);
}

static Value regexp_flag(Vm *vm, const Call *call) {
  if (is_unknown(call->self)) return decided_result(vm, call);
  if (!is_kind(call->self, OBJECT_REGEXP))
    return is_regexp_prototype(vm, call->self) ? UNDEFINED : vm_fail_brand(vm);
  return boolean_value(regexp_data(call->self)->flags & (uint32_t)call->variant);
}

// `RegExp.$1` and its like depend on the last match, which is not kept.
static Value regexp_last_match(Vm *vm, const Call *call) {
  return unknown_new(&vm->heap, TYPE_STRING, vm_fresh_seed(vm, (uint64_t)call->variant));
}

void install_regexp(Vm *vm) {
  static const NativeMethod constructor = {"RegExp", regexp_constructor, 2, 0};
  static const NativeMethod to_string = {"toString", regexp_spell, 0, SPELL_LITERAL};
  static const NativeMethod escape = {"escape", native_unknown, 1, TYPE_STRING};
  static const NativeMethod getters[] = {
      {"source", regexp_spell, 0, SPELL_SOURCE},
      {"flags", regexp_spell, 0, SPELL_FLAGS},
      {"hasIndices", regexp_flag, 0, REGEXP_INDICES},
      {"global", regexp_flag, 0, REGEXP_GLOBAL},
      {"ignoreCase", regexp_flag, 0, REGEXP_IGNORE_CASE},
      {"multiline", regexp_flag, 0, REGEXP_MULTILINE},
      {"dotAll", regexp_flag, 0, REGEXP_DOT_ALL},
      {"unicode", regexp_flag, 0, REGEXP_UNICODE},
      {"unicodeSets", regexp_flag, 0, REGEXP_UNICODE_SETS},
      {"sticky", regexp_flag, 0, REGEXP_STICKY},
  };
  static const NativeMethod legacy[] = {
      {"$1", regexp_last_match, 0, 1},           {"$2", regexp_last_match, 0, 2},
      {"$3", regexp_last_match, 0, 3},           {"$4", regexp_last_match, 0, 4},
      {"$5", regexp_last_match, 0, 5},           {"$6", regexp_last_match, 0, 6},
      {"$7", regexp_last_match, 0, 7},           {"$8", regexp_last_match, 0, 8},
      {"$9", regexp_last_match, 0, 9},           {"lastMatch", regexp_last_match, 0, 0},
      {"leftContext", regexp_last_match, 0, 10}, {"rightContext", regexp_last_match, 0, 11},
  };
  Object *prototype = vm->intrinsics[INTRINSIC_REGEXP_PROTOTYPE];
  PatternCache *cache = ARENA_NEW(&vm->heap.lasting, PatternCache);
  cache->matcher.arena = &vm->heap.lasting;
  *(PatternCache **)object_add_data(&vm->heap, prototype, sizeof(PatternCache *)) = cache;
  Object *function = install_class(vm, &constructor, prototype);
  install_methods(vm, function, &escape, 1);
  install_getters(vm, function, legacy, COUNT_OF(legacy));
  install_methods(vm, prototype, &to_string, 1);
  install_getters(vm, prototype, getters, COUNT_OF(getters));
}
