#include "run/builtins/text/matching.h"

enum {
  MAX_MATCH_STEPS = 1 << 20,
  MAX_SAMPLE_STEPS = 1 << 11,
  SAMPLE_ATTEMPTS = 3,
  MAX_INVENTED_INDEX = 1 << 20
};

static RegexpOutcome run_pattern(Vm *vm, const Regexp *pattern, Utf16 text, uint32_t start, uint32_t budget) {
  RegexpMatcher *matcher = regexp_matcher(vm);
  RegexpOutcome outcome = regexp_match(matcher, pattern, text, start, budget);
  return charge_characters(vm, matcher->steps) ? outcome : REGEXP_UNDECIDED;
}

static void keep_spans(Vm *vm, Value text, Match *match) {
  match->text = text;
  match->spans = arena_copy(vm->heap.arena, regexp_matcher(vm)->registers.items,
                            2 * sizeof(uint32_t) * match->pattern->groups.count);
}

static bool matches_anything(Vm *vm, const Regexp *pattern) {
  static const uint16_t odd[] = {1, ' ', 'q', '\n', '7'};
  return run_pattern(vm, pattern, (Utf16){odd, 0}, 0, MAX_SAMPLE_STEPS) == REGEXP_MATCH &&
         run_pattern(vm, pattern, (Utf16){odd, COUNT_OF(odd)}, 0, MAX_SAMPLE_STEPS) == REGEXP_MATCH;
}

// Half of the samples get a space in front, so that not every match is at index 0.
static bool match_sample(Vm *vm, Match *match) {
  uint16_t units[1 + REGEXP_SAMPLE_LENGTH] = {' '};
  for (uint32_t attempt = 0; attempt < SAMPLE_ATTEMPTS; attempt++) {
    uint64_t seed = hash_mix(match->seed, attempt);
    uint32_t length = regexp_sample(match->pattern, seed, units + 1), lead = attempt == 0 && seed % 2;
    Utf16 sample = {units + 1 - lead, length + lead};
    if (run_pattern(vm, match->pattern, sample, 0, MAX_SAMPLE_STEPS) != REGEXP_MATCH) continue;
    keep_spans(vm, string_value(string_from_units(&vm->heap, sample.units, sample.length)), match);
    return true;
  }
  return false;
}

void match_invent(Vm *vm, Value start, Match *match) {
  match->is_invented = true;
  // The same unknown stands for another string on each path.
  match->seed = hash_mix(match->seed, vm_choose(vm, match->seed, UINT32_MAX));
  bool sampled = match->pattern->status == REGEXP_READY && match_sample(vm, match);
  // Positions in a known subject would point at text that does not match.
  if (sampled && is_smi(start) && as_smi(start) < MAX_INVENTED_INDEX && !is_string(match->subject)) {
    match->index = smi_value(as_smi(start) + (int32_t)match->spans[0]);
    match->end = smi_value(as_smi(start) + (int32_t)match->spans[1]);
    return;
  }
  match->index = unknown_between(vm, hash_mix(match->seed, SALT_MATCH_START), TYPE_SMI, 0, MAX_STRING_LENGTH);
  match->end = unknown_between(vm, hash_mix(match->seed, SALT_MATCH_END), TYPE_SMI, 0, MAX_STRING_LENGTH);
}

// The seed leaves out the call, so that `test` and a later `exec` on the same string agree.
static bool decide_match(Vm *vm, Value source, Value start, Match *match) {
  const Heap *heap = &vm->heap;
  match->is_invented = true;
  match->seed =
      hash_mix(hash_mix(seed_of(heap, source), seed_of(heap, match->subject)), seed_of(heap, start));
  if (!matches_anything(vm, match->pattern)) return vm_decide(vm, QUESTION_PASSES_TEST, match->seed);
  return value_is(start, smi_value(0)) || vm_decide(vm, QUESTION_MATCHES_AGAIN, match->seed);
}

bool match_from(Vm *vm, const Regexp *pattern, Value source, Value subject, Value start, Match *match) {
  *match = (Match){.pattern = pattern, .subject = subject};
  if (is_string(subject) && is_smi(start)) {
    RegexpOutcome outcome =
        run_pattern(vm, pattern, units_of(subject), (uint32_t)as_smi(start), MAX_MATCH_STEPS);
    if (outcome == REGEXP_NO_MATCH) return false;
    if (outcome == REGEXP_MATCH) {
      keep_spans(vm, subject, match);
      match->index = smi_value((int32_t)match->spans[0]);
      match->end = smi_value((int32_t)match->spans[1]);
      return true;
    }
  }
  if (!decide_match(vm, source, start, match)) return false;
  match_invent(vm, start, match);
  return true;
}

void regexp_set_last_index(Vm *vm, Value regexp, Value index) {
  const Property *property = object_find(as_object(regexp), NAME_LAST_INDEX);
  if (property && !property->is_accessor && !value_is(property->value, index))
    object_overwrite(&vm->heap, as_object(regexp), property, index);
}

static Value last_index(Vm *vm, Value regexp) {
  Value index = vm_to_number(vm, vm_get(vm, regexp, name_key(NAME_LAST_INDEX)));
  if (!is_number(index)) return index;
  return smi_value(isnan(as_number(index)) ? 0 : (int32_t)clamp_position(as_number(index), INT32_MAX));
}

bool match_next(Vm *vm, Value regexp, Value subject, Match *match) {
  const RegexpData *data = regexp_data(regexp);
  bool resumes = data->flags & (REGEXP_GLOBAL | REGEXP_STICKY);
  Value start = resumes ? last_index(vm, regexp) : smi_value(0);
  bool found =
      match_from(vm, regexp_compiled(vm, data->source, data->flags), data->source, subject, start, match);
  if (!resumes) return found;
  // An invented empty match moves on, or a loop on `exec` would draw the same match for ever.
  regexp_set_last_index(vm, regexp,
                        !found               ? smi_value(0)
                        : match->is_invented ? match_resume(match)
                                             : match->end);
  return found;
}

Value match_resume(const Match *match) {
  if (!is_smi(match->end) || !value_is(match->index, match->end)) return match->end;
  uint32_t position = (uint32_t)as_smi(match->end);
  bool by_code_points = (match->pattern->flags & REGEXP_CODE_POINTS) && is_string(match->subject);
  if (!by_code_points || position >= as_string(match->subject)->length)
    return smi_value((int32_t)position + 1);
  utf16_next(units_of(match->subject), &position);
  return smi_value((int32_t)position);
}

Value match_group(Vm *vm, const Match *match, uint32_t group) {
  if (!match->spans) return unknown_new(&vm->heap, TYPE_STRING, hash_mix(~match->seed, group));
  uint32_t start = match->spans[2 * group], end = match->spans[2 * group + 1];
  return start == NONE || end == NONE ? UNDEFINED : substring_of(vm, match->text, start, end);
}

static Value group_span(Vm *vm, const Match *match, uint32_t group) {
  const uint32_t *span = match->spans + 2 * group;
  if (span[0] == NONE || span[1] == NONE) return UNDEFINED;
  Value ends[] = {smi_value((int32_t)span[0]), smi_value((int32_t)span[1])};
  return object_value(vm_new_array(vm, ends, 2, PACKED_SMI_ELEMENTS));
}

typedef Value GroupReader(Vm *vm, const Match *match, uint32_t group);

static Value groups_by_name(Vm *vm, const Match *match, GroupReader *read) {
  if (!match->pattern->has_names) return UNDEFINED;
  Object *groups = vm_object_create(vm, NULL_VALUE);
  for (uint32_t i = 1; i < match->pattern->groups.count; i++) {
    Utf16 name = match->pattern->groups.items[i];
    if (name.length == 0) continue;
    Key key = key_from_string(&vm->heap, string_from_units(&vm->heap, name.units, name.length));
    if (key.kind != KEY_NAME) continue;
    Value value = read(vm, match, i);
    const Property *namesake = object_find(groups, key.id);
    if (!namesake) object_install(&vm->heap, groups, key.id, value, 0);
    if (namesake && !is_undefined(value)) object_overwrite(&vm->heap, groups, namesake, value);
  }
  return object_value(groups);
}

Value match_named_groups(Vm *vm, const Match *match) { return groups_by_name(vm, match, match_group); }

// V8 makes these with a map of their own, which has the named properties from the start.
static Object *groups_by_number(Vm *vm, const Match *match, GroupReader *read) {
  Object *array =
      vm_new_builtin(vm, OBJECT_ARRAY, vm->intrinsics[INTRINSIC_ARRAY_PROTOTYPE], UNDEFINED, HOLEY_ELEMENTS);
  for (uint32_t i = 0; i < match->pattern->groups.count; i++)
    object_put_element(&vm->heap, array, i, read(vm, match, i));
  vm_tick(vm, match->pattern->groups.count);
  return array;
}

static Value match_indices(Vm *vm, const Match *match) {
  if (match->is_invented) return unknown_new(&vm->heap, TYPE_ARRAY, hash_mix(match->seed, SALT_MATCH_GROUPS));
  Object *indices = groups_by_number(vm, match, group_span);
  object_install(&vm->heap, indices, NAME_GROUPS, groups_by_name(vm, match, group_span), 0);
  return object_value(indices);
}

Value match_array(Vm *vm, const Match *match) {
  Heap *heap = &vm->heap;
  Object *array = groups_by_number(vm, match, match_group);
  object_install(heap, array, NAME_INDEX, match->index, 0);
  object_install(heap, array, NAME_INPUT, match->subject, 0);
  object_install(heap, array, NAME_GROUPS, match_named_groups(vm, match), 0);
  if (match->pattern->flags & REGEXP_INDICES)
    object_install(heap, array, vm_key(vm, "indices").id, match_indices(vm, match), 0);
  // An unknown pattern may have any number of groups.
  if (!match->pattern->tree) object_add_flags(heap, array, OBJECT_OPEN);
  return object_value(array);
}

bool delegate_to_pattern(Vm *vm, const Call *call, uint32_t symbol, Value *result) {
  Value pattern = argument(call, 0);
  if (!is_object(pattern)) return false;
  Value method = vm_get(vm, pattern, name_key(symbol));
  if (is_nullish(method)) return false;
  Value arguments[] = {call->self, argument(call, 1)};
  *result =
      vm_call(vm, method, pattern, arguments, symbol == SYMBOL_REPLACE || symbol == SYMBOL_SPLIT ? 2 : 1);
  return true;
}

Value unknown_pieces(Vm *vm, const Call *call, uint32_t limit) {
  Value pieces[3];
  uint64_t seed = vm_call_seed(vm, call);
  for (uint32_t i = 0; i < COUNT_OF(pieces); i++)
    pieces[i] = unknown_new(&vm->heap, TYPE_STRING, hash_mix(seed, i));
  uint32_t count = 1 + vm_choose(vm, seed, COUNT_OF(pieces));
  return object_value(vm_new_array(vm, pieces, count < limit ? count : limit, PACKED_ELEMENTS));
}

uint32_t split_limit(Vm *vm, const Call *call) {
  double limit;
  return integer_argument(vm, call, 1, -1, &limit) ? (uint32_t)wrap_to_int32(limit) : UINT32_MAX;
}
