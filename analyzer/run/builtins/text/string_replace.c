// `replace` and `replaceAll`, with a string or a RegExp to look for, and a template or a function.
#include "run/builtins/text/matching.h"

typedef struct {
  StringBuilder result;
  Value subject, replacement;
  bool calls;
  uint32_t copied; // How much of the subject is dealt with.
} Replacer;

static Replacer start_replacing(Vm *vm, Value subject, Value replacement) {
  Replacer replacer = {.result = {.vm = vm}, .subject = subject, .replacement = replacement};
  replacer.calls = is_kind(replacement, OBJECT_FUNCTION);
  if (!replacer.calls) replacer.replacement = vm_to_string(vm, replacement);
  return replacer;
}

static Value call_replacement(Vm *vm, const Replacer *replacer, const Match *match) {
  uint32_t count = match->pattern->groups.count;
  Value *arguments = ARENA_ARRAY(vm->heap.arena, Value, count + 3);
  for (uint32_t i = 0; i < count; i++) arguments[i] = match_group(vm, match, i);
  arguments[count] = match->index;
  arguments[count + 1] = match->subject;
  arguments[count + 2] = match_named_groups(vm, match);
  Value result =
      vm_call_each(vm, replacer->replacement, UNDEFINED, arguments, count + 2 + match->pattern->has_names);
  return vm_to_string(vm, result);
}

static void append_group(StringBuilder *builder, const Match *match, uint32_t group) {
  uint32_t start = match->spans[2 * group], end = match->spans[2 * group + 1];
  if (start != NONE && end != NONE) append_units(builder, as_string(match->text)->units + start, end - start);
}

// Each of these takes the template after a `$`, and returns how much of it the reference was: 0 for none.

static uint32_t append_numbered(StringBuilder *builder, const Match *match, Utf16 rest) {
  uint32_t group = digit_value(rest.units[0]), second = rest.length > 1 ? digit_value(rest.units[1]) : 10;
  if (group >= 10) return 0;
  bool has_two_digits = second < 10 && group * 10 + second < match->pattern->groups.count;
  if (has_two_digits) group = group * 10 + second;
  if (group == 0 || group >= match->pattern->groups.count) return 0;
  append_group(builder, match, group);
  return 1 + has_two_digits;
}

static uint32_t append_named(StringBuilder *builder, const Match *match, Utf16 rest) {
  if (!match->pattern->has_names) return 0;
  uint32_t close = 1;
  while (close < rest.length && rest.units[close] != '>') close++;
  builder->is_unknown |= !charge_characters(builder->vm, close + match->pattern->groups.count);
  if (close == rest.length) return 0;
  for (uint32_t group = 1; close > 1 && group < match->pattern->groups.count; group++)
    if (utf16_equal(match->pattern->groups.items[group], (Utf16){rest.units + 1, close - 1}))
      append_group(builder, match, group);
  return close + 1;
}

static uint32_t append_reference(StringBuilder *builder, const Match *match, Utf16 rest) {
  Utf16 subject = units_of(match->text);
  switch (rest.length > 0 ? rest.units[0] : 0) {
    case 0: return 0;
    case '$': append_ascii(builder, "$"); return 1;
    case '&': append_group(builder, match, 0); return 1;
    case '`': append_units(builder, subject.units, match->spans[0]); return 1;
    case '\'':
      append_units(builder, subject.units + match->spans[1], subject.length - match->spans[1]);
      return 1;
    case '<': return append_named(builder, match, rest);
    default: return append_numbered(builder, match, rest);
  }
}

static void append_template(StringBuilder *builder, const Match *match, Value string) {
  builder->is_unknown |= !is_string(string) || !charge_characters(builder->vm, as_string(string)->length);
  for (uint32_t at = 0; !builder->is_unknown && at < as_string(string)->length;) {
    const uint16_t *unit = &as_string(string)->units[at++];
    uint32_t taken = *unit == '$'
                         ? append_reference(builder, match, (Utf16){unit + 1, as_string(string)->length - at})
                         : 0;
    if (taken == 0) append_units(builder, unit, 1);
    at += taken;
  }
}

static void copy_up_to(Replacer *replacer, uint32_t end) {
  if (end > replacer->copied)
    append_units(&replacer->result, as_string(replacer->subject)->units + replacer->copied,
                 end - replacer->copied);
}

// False if there is no budget for more.
static bool replace_match(Vm *vm, Replacer *replacer, const Match *match) {
  copy_up_to(replacer, match->spans[0]);
  replacer->copied = match->spans[1];
  if (replacer->calls) append_string(&replacer->result, call_replacement(vm, replacer, match));
  if (!replacer->calls) append_template(&replacer->result, match, replacer->replacement);
  bool goes_on = vm_tick(vm, 1);
  replacer->result.is_unknown |= !goes_on;
  return goes_on;
}

static Value finish_replacing(Replacer *replacer, const Call *call) {
  if (replacer->copied == 0 && replacer->result.units.count == 0 && !replacer->result.is_unknown)
    return replacer->subject;
  copy_up_to(replacer, as_string(replacer->subject)->length);
  return built_string(&replacer->result, call);
}

// The result is unknown, but a callback still has to run, on matches that the pattern could give.
static Value replace_blindly(Vm *vm, const Call *call, const Replacer *replacer, const Regexp *pattern) {
  uint64_t seed = vm_call_seed(vm, call);
  uint32_t rounds = !replacer->calls ? 0 : pattern->flags & REGEXP_GLOBAL ? 1 + vm_choose(vm, seed, 2) : 1;
  Value start = smi_value(0);
  for (uint32_t round = 0; round < rounds; round++) {
    Match match = {.pattern = pattern, .subject = replacer->subject, .seed = hash_mix(seed, round)};
    match_invent(vm, start, &match);
    call_replacement(vm, replacer, &match);
    start = match_resume(&match);
  }
  return unknown_string_result(vm, call);
}

static Value regexp_replace(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_REGEXP)) return unknown_string_result(vm, call);
  const RegexpData *data = regexp_data(call->self);
  const Regexp *pattern = regexp_compiled(vm, data->source, data->flags);
  Replacer replacer = start_replacing(vm, vm_to_string(vm, argument(call, 0)), argument(call, 1));
  bool is_global = data->flags & REGEXP_GLOBAL;
  if (is_global) regexp_set_last_index(vm, call->self, smi_value(0));
  if (!is_string(replacer.subject)) return replace_blindly(vm, call, &replacer, pattern);
  Match match;
  bool found = match_next(vm, call->self, replacer.subject, &match);
  if (is_global) regexp_set_last_index(vm, call->self, smi_value(0));
  while (found && !match.is_invented && replace_match(vm, &replacer, &match) && is_global)
    found = match_from(vm, pattern, data->source, replacer.subject, match_resume(&match), &match);
  return match.is_invented ? replace_blindly(vm, call, &replacer, pattern)
                           : finish_replacing(&replacer, call);
}

// The variant is the flag that a RegExp would have.
static Value string_replace(Vm *vm, const Call *call) {
  Value result;
  if (delegate_to_pattern(vm, call, SYMBOL_REPLACE, &result)) return result;
  Value subject = this_string(vm, call), needle = vm_to_string(vm, argument(call, 0));
  Replacer replacer = start_replacing(vm, subject, argument(call, 1));
  const Regexp *groupless = regexp_compiled(vm, UNDEFINED, (uint32_t)call->variant);
  if (!is_string(subject) || !is_string(needle)) return replace_blindly(vm, call, &replacer, groupless);
  for (uint32_t position = 0, length = as_string(needle)->length;; position += length ? length : 1) {
    Occurrence outcome = find_substring(vm, units_of(subject), units_of(needle), 1, &position);
    replacer.result.is_unknown |= outcome == OUT_OF_BUDGET;
    uint32_t span[] = {position, position + length};
    Match match = {.pattern = groupless,
                   .subject = subject,
                   .text = subject,
                   .spans = span,
                   .index = smi_value((int32_t)position)};
    if (outcome != FOUND || !replace_match(vm, &replacer, &match) || !call->variant) break;
  }
  return finish_replacing(&replacer, call);
}

void install_string_replace(Vm *vm) {
  static const NativeMethod methods[] = {{"replace", string_replace, 2, 0},
                                         {"replaceAll", string_replace, 2, REGEXP_GLOBAL}};
  static const NativeMethod replace = {"Symbol(Symbol.replace)", regexp_replace, 2, 0};
  install_methods(vm, vm->intrinsics[INTRINSIC_STRING_PROTOTYPE], methods, COUNT_OF(methods));
  install_methods(vm, vm->intrinsics[INTRINSIC_REGEXP_PROTOTYPE], &replace, 1);
}
