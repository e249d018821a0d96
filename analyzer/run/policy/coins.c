// How tests of unknown values fall. Each coin is drawn from the unknown's seed and the path's salt.
#include "run/policy/guesses.h"
#include "run/policy/policy.h"

// Stands for the bias of a test whose outcomes lead to nothing special.
static const double NO_BIAS = 0;

static double inverted(double bias) { return bias == NO_BIAS ? NO_BIAS : 1 - bias; }

// The probability that the jump is taken, in view of where it leads.
static double jump_bias(const Code *code, const Instr *jump) {
  const uint8_t *must_throw = code->must_throw;
  ptrdiff_t next = jump - code->instructions + 1;
  if (must_throw[jump->a] != must_throw[next]) return must_throw[next] ? 1 - TO_THROW : TO_THROW;
  if (!(jump->flags & IR_FLAG_LOOP_TEST)) return NO_BIAS;
  return code->instructions[jump->a].loop_depth < jump->loop_depth ? 1 - LOOP_GOES_ON : LOOP_GOES_ON;
}

// The same for `instr` giving true, if a jump on its result follows.
static double result_bias(const Code *code, const Instr *instr) {
  const Instr *jump = instr + 1;
  if ((jump->op != OP_JUMP_IF_TRUE && jump->op != OP_JUMP_IF_FALSE) || jump->b != instr->a) return NO_BIAS;
  return jump->op == OP_JUMP_IF_TRUE ? jump_bias(code, jump) : inverted(jump_bias(code, jump));
}

static double bias_of(const Test *test) {
  if (!test->instr) return NO_BIAS;
  bool is_jump = test->instr->op >= OP_JUMP_IF_TRUE && test->instr->op <= OP_JUMP_IF_DEFINED;
  double bias = is_jump ? jump_bias(test->code, test->instr) : result_bias(test->code, test->instr);
  return test->is_negated ? inverted(bias) : bias;
}

static uint64_t draw(Vm *vm, uint64_t seed) {
  vm->decisions++;
  policy_of(vm)->unknown_tests++;
  return hash_mix(seed, path_of(vm)->salt);
}

bool coin_flip(Vm *vm, uint64_t seed, double probability) {
  return hash_fraction(draw(vm, seed)) < probability;
}

bool coin_flip_biased(Vm *vm, uint64_t seed, double probability) {
  double bias = bias_of(&vm->test);
  return coin_flip(vm, seed, bias != NO_BIAS ? bias : probability);
}

uint32_t coin_choose(Vm *vm, uint64_t seed, uint32_t count) {
  uint64_t drawn = draw(vm, seed);
  return count ? (uint32_t)(drawn % count) : 0;
}

static bool decide(Vm *vm, Question question, uint64_t seed) {
  switch (question) {
    case QUESTION_HAS_TYPE: return coin_flip_biased(vm, seed, HAS_TYPE);
    case QUESTION_EQUALS_CONSTANT: return coin_flip_biased(vm, seed, EQUALS_CONSTANT);
    case QUESTION_EQUALS_OBJECT: return coin_flip_biased(vm, seed, EQUALS_OBJECT);
    // Each case is as likely as any other, and as the default.
    case QUESTION_EQUALS_CASE: return coin_flip_biased(vm, seed, 1.0 / (vm->test.instr->d + 1));
    case QUESTION_IS_LESS: return coin_flip_biased(vm, seed, EVEN);
    case QUESTION_IS_INSTANCE: return coin_flip_biased(vm, seed, IS_INSTANCE);
    case QUESTION_IS_STRING: return coin_flip(vm, seed, IS_STRING);
    case QUESTION_PASSES_TEST: return coin_flip(vm, seed, PASSES_TEST);
    case QUESTION_MATCHES_AGAIN: return coin_flip(vm, seed, MATCHES_AGAIN);
    case QUESTION_IS_VALID_NUMBER: return coin_flip(vm, seed, IS_VALID_NUMBER);
    case QUESTION_HAS_BRAND: return coin_flip(vm, seed, HAS_BRAND);
    case QUESTION_HAS_RARE_BRAND: return coin_flip(vm, seed, HAS_RARE_BRAND);
    case QUESTION_IS_FOUND:
    case QUESTION_STREAM_ENDS: break;
  }
  return coin_flip(vm, seed, EVEN);
}

// The environment has one value for a whole run, so a test of it is no decision of this path. What may be
// missing is missing, unless the program would throw without it.
static bool environment_has(Vm *vm, const Unknown *unknown, double bias) {
  const Path *path = path_of(vm);
  uint32_t variation = vm->program->variation;
  policy_of(vm)->unknown_tests++;
  if (bias > EVEN || variation == EVERY_SETTING) return true;
  if (variation) return hash_fraction(hash_mix(unknown->seed, variation)) < SETTING_GIVEN;
  return path->varies_environment && hash_fraction(hash_mix(unknown->seed, path->salt)) < EVEN;
}

static bool is_present(Vm *vm, const Unknown *unknown, bool is_negated) {
  double bias = is_negated ? inverted(bias_of(&vm->test)) : bias_of(&vm->test);
  if (unknown->source == SOURCE_ENVIRONMENT) return environment_has(vm, unknown, bias);
  // What a missing package exports, such as a development flag, is also the same on every path.
  if (unknown->is_unresolved && bias == NO_BIAS) {
    policy_of(vm)->unknown_tests++;
    return hash_fraction(hash_mix(unknown->seed, vm->program->variation)) < EVEN;
  }
  double probability = unknown->source != SOURCE_INPUT      ? EVEN
                       : unknown->depth == 0                ? ARGUMENT_GIVEN
                       : unknown->depth < MAX_UNKNOWN_DEPTH ? OPTION_GIVEN
                                                            : DEEP_OPTION_GIVEN;
  return coin_flip(vm, unknown->seed, bias != NO_BIAS ? bias : probability);
}

static bool equals(Vm *vm, Question question, const Unknown *unknown, uint64_t seed) {
  bool is_setting = unknown->source == SOURCE_ENVIRONMENT;
  if (is_setting && !environment_has(vm, unknown, bias_of(&vm->test))) return false;
  uint32_t variation = vm->program->variation;
  if (variation && question != QUESTION_EQUALS_CASE && (is_setting || !vm_in_episode(vm)))
    return coin_flip_biased(vm, seed, variation == EVERY_SETTING ? 1 : EVEN);
  return decide(vm, question, seed);
}

static uint64_t fresh_seed(Vm *vm, uint64_t purpose) {
  Path *path = path_of(vm);
  uint32_t *uses = table_slot(vm->heap.arena, &path->fresh_seeds, purpose);
  return hash_mix(hash_mix(purpose, ++*uses), path->salt);
}

static double random_number(Vm *vm) {
  uint64_t seed = fresh_seed(vm, hash_string("random"));
  policy_of(vm)->unknown_tests += program_is_thorough(vm->program);
  // A pin must hold for rare draws too.
  bool is_extreme = vm->program->variation && seed % 4 == 0;
  return is_extreme ? (seed % 8 ? 0x1p-53 : 1 - 0x1p-53) : hash_fraction(seed);
}

const Coins policy_coins = {decide, is_present, equals, coin_choose, fresh_seed, random_number};
