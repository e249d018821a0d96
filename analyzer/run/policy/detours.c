#include "run/policy/detours.h"

#include "run/interp/jobs.h"
#include "run/policy/guesses.h"

enum {
  TURNED_VISIT = 2, // The objects of the first visit then stay as they were, to meet the others.
  TURNED_LOOP_ROUNDS = 2000,
  TURNS_PER_FORK = 6, // In all episodes.
  TURNS_PER_EPISODE = 3,
  // A turned test may make a loop endless, so a detour gets only twice the ticks of a plain run, and these.
  SPARE_DETOUR_TICKS = 200000,
  INVENTED_SETTINGS = 2,
};

// So that the year, the weekday and the hour differ from one variation to the next.
static const double MILLISECONDS_PER_VARIATION = (400 * 24 + 5.3) * 60 * 60 * 1000;

static Detour *detour_of(Vm *vm) { return policy_of(vm)->detour; }

static bool is_users_call(const Frame *frame) {
  while (frame && frame->callee && !frame->code->unit->is_reported) frame = frame->caller;
  return frame && frame->code->unit->is_reported;
}

// An error is another fork for each `try` that would catch it.
static uint32_t *throw_id(Forks *forks, const Frame *frame, uint32_t instruction) {
  while (frame && !handler_at(frame, UNDEFINED)) frame = frame->caller;
  uint32_t catcher = frame ? frame->code->first_instruction + frame->pc : NONE;
  uint32_t *id = table_slot(forks->arena, &forks->throws, table_pair(instruction, catcher));
  if (*id == NONE) *id = 0;
  return id;
}

static Fork *fork_at(Vm *vm, const Frame *frame, ForkKind kind) {
  Forks *forks = detour_of(vm)->forks;
  uint32_t instruction = frame->code->first_instruction + frame->pc;
  uint32_t *id = kind == FORK_THROW ? throw_id(forks, frame, instruction) : &forks->tests[instruction];
  if (*id == 0) {
    vec_push(forks->arena, &forks->all,
             (Fork){.kind = kind, .place = program_locate(vm, instruction).place, .detour = forks->detour});
    *id = forks->all.count;
  }
  Fork *fork = &forks->all.items[*id - 1];
  if (fork->visits < TURNED_VISIT && !fork->is_users) fork->is_users = is_users_call(frame);
  return fork;
}

static bool turns_in_episode(Vm *vm, Fork *fork) {
  Detour *detour = detour_of(vm);
  if (detour->epoch != vm->heap.epoch) detour->turns = 0;
  bool is_behind_turn = detour->turns > 0 && fork->detour == detour->forks->detour;
  if (!(fork->is_chosen || is_behind_turn) || fork->turns == TURNS_PER_FORK ||
      detour->turns == TURNS_PER_EPISODE || hash_fraction(vm_fresh_seed(vm, SALT_FORCING)) >= EVEN)
    return false;
  detour->epoch = vm->heap.epoch;
  detour->turns++;
  path_set_credibility(vm, fminf(path_of(vm)->credibility, AFTER_FORCING));
  return true;
}

static bool turns_at_startup(const Fork *fork) {
  if (!fork->is_chosen) return false;
  // A setting is the same throughout a run.
  if (fork->kind == FORK_SETTING) return true;
  if (fork->kind == FORK_LOOP) return fork->turns < TURNED_LOOP_ROUNDS;
  return fork->visits == fork->most_visits;
}

// Counts a visit, and says whether this one goes the other way.
static bool visit(Vm *vm, Fork *fork) {
  const Forks *forks = detour_of(vm)->forks;
  bool is_episode = vm_in_episode(vm);
  fork->visits += !is_episode && fork->visits <= TURNED_VISIT;
  if (fork->detour == forks->detour) {
    fork->in_episodes |= is_episode;
    if (fork->visits > fork->most_visits && fork->visits <= TURNED_VISIT) {
      fork->most_visits = fork->visits;
      fork->variation = vm->program->variation;
    }
  }
  if (is_episode != forks->turns_episodes) return false;
  bool turns = is_episode ? turns_in_episode(vm, fork) : turns_at_startup(fork);
  fork->turns += turns;
  path_of(vm)->is_inexact |= turns;
  return turns;
}

// 0 for what a longer run or another input would not change: objects, flags, and the strings of the source.
static uint64_t operand_hash(Vm *vm, Value value) {
  if (is_number(value)) return value.bits;
  return is_string(value) && !as_string(value)->key ? seed_of(&vm->heap, value) | 1 : 0;
}

static bool is_loop_test(const Instr *test) {
  return test[1].op >= OP_JUMP_IF_TRUE && test[1].op <= OP_JUMP_IF_FALSE && test[1].b == test->a &&
         test[1].flags & IR_FLAG_LOOP_TEST;
}

static bool outcome_that_stays(const Code *code, const Instr *jump) {
  bool leaves = code->instructions[jump->a].loop_depth < jump->loop_depth;
  return leaves != (jump->op == OP_JUMP_IF_TRUE);
}

static bool has_unknown(const Value *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (is_unknown(values[i])) return true;
  return false;
}

static bool has_invented_name(Vm *vm, const Value *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    uint32_t key = is_string(values[i]) ? as_string(values[i])->key : 0;
    if (key && key_info(&vm->heap, key - 1)->is_invented) return true;
  }
  return false;
}

// The outcome that the run goes on with.
static bool test(Vm *vm, const Frame *frame, const Value *operands, uint32_t count, bool outcome) {
  const Instr *instr = &frame->code->instructions[frame->pc];
  bool is_guess = has_unknown(operands, count) || has_invented_name(vm, operands, count);
  // The client varies its own inputs.
  if (is_guess && vm_in_episode(vm)) return outcome;
  bool is_jump = instr->op >= OP_JUMP_IF_TRUE && instr->op <= OP_JUMP_IF_DEFINED;
  ForkKind kind = !is_guess ? FORK_TEST : !is_jump && is_loop_test(instr) ? FORK_LOOP : FORK_SETTING;
  Fork *fork = fork_at(vm, frame, kind);
  uint32_t detour = detour_of(vm)->forks->detour;
  if (fork->detour == detour) {
    if (kind == FORK_LOOP) fork->kind = kind;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count && !fork->varies; i++) {
      uint64_t part = operand_hash(vm, operands[i]);
      if (part) hash = hash_mix(hash, part);
    }
    bool is_first = !fork->outcomes[false] && !fork->outcomes[true];
    if (is_first) fork->operands = hash;
    // Behind a turn, a test gets one visit, which cannot show that its numbers change.
    fork->varies |= is_guess || hash != fork->operands || (detour && hash);
    fork->outcomes[outcome] = true;
  }
  if (!visit(vm, fork)) return outcome;
  return fork->kind == FORK_LOOP ? outcome_that_stays(frame->code, instr + 1) : !outcome;
}

static void may_throw(Vm *vm, const Frame *frame) {
  if (error_would_be_caught(vm, true) && visit(vm, fork_at(vm, frame, FORK_THROW)))
    vm_throw(vm, unknown_new(&vm->heap, TYPE_OBJECT, vm_fresh_seed(vm, frame->code->seed)));
}

static Value observe_call(Vm *vm, const Frame *frame, const Instr *instr, Value result) {
  Detour *detour = detour_of(vm);
  const Value *window = frame->registers + instr->b;
  Value callee = resolved(window[0]);
  if (code_of(callee)) return result;
  if (value_is(callee, detour->eval) && frame->code->unit->is_reported && detour->forks->eval.file == NONE)
    detour->forks->eval = program_locate(vm, frame->code->first_instruction + frame->pc).place;
  if (is_unknown(callee) && as_unknown(callee)->origin == NONE) expose_arguments(vm, frame, instr);
  if (is_kind(result, OBJECT_PROMISE)) expose_reactions(vm, frame, instr);
  if (is_unknown(result) || has_unknown(window, instr->c + 2)) may_throw(vm, frame);
  if (!is_boolean(result) || vm->unwinding) return result;
  return boolean_value(test(vm, frame, window + 1, instr->c + 1, value_is(result, TRUE_VALUE)));
}

static Value observe(Vm *vm, const Frame *frame, const Instr *instr, Value result) {
  const Value *r = frame->registers;
  switch ((Op)instr->op) {
    case OP_CALL:
    case OP_CONSTRUCT: return observe_call(vm, frame, instr, result);
    case OP_AWAIT:
    case OP_REQUIRE:
    case OP_GLOBAL_GET:
      if (is_unknown(result)) may_throw(vm, frame);
      return result;
    case OP_GET_NAMED:
    case OP_GET_KEYED:
      if (is_unknown(r[instr->b]) && error_would_be_caught(vm, false)) may_throw(vm, frame);
      return result;
    default: break;
  }
  bool is_comparison = instr->op >= OP_EQUAL && instr->op <= OP_HAS;
  if (!is_boolean(result) || !(is_comparison || instr->op == OP_NOT)) return result;
  const Value operands[] = {r[instr->b], is_comparison ? r[instr->c] : UNDEFINED};
  return boolean_value(test(vm, frame, operands, COUNT_OF(operands), value_is(result, TRUE_VALUE)));
}

// A flag is decided where it is computed.
static bool branch(Vm *vm, const Frame *frame, const Instr *jump, bool is_taken) {
  const Value *value = &frame->registers[jump->b];
  bool is_truth = jump->op <= OP_JUMP_IF_FALSE && (is_number(*value) || is_string(*value));
  if (is_truth || is_unknown(*value)) is_taken = test(vm, frame, value, 1, is_taken);
  return policy_forcing.branch(vm, frame, jump, is_taken);
}

static bool keeps_to_ticks(Vm *vm) {
  Forks *forks = detour_of(vm)->forks;
  if (vm_in_episode(vm)) return true;
  if (!forks->detour && vm->ticks > forks->startup_ticks) forks->startup_ticks = vm->ticks;
  if (vm->ticks > 2 * forks->startup_ticks + SPARE_DETOUR_TICKS) vm->unwinding = vm->is_stopped = true;
  return !vm->unwinding;
}

static bool tick(Vm *vm, uint32_t steps) { return policy_budgets.tick(vm, steps) && keeps_to_ticks(vm); }

static bool ends_loop(Vm *vm, Loop *loop) { return keeps_to_ticks(vm) && policy_budgets.ends_loop(vm, loop); }

// A timer that goes on and on has no end to wait for. Detours stand in for its later rounds.
static bool ends_job(Vm *vm, const Job *job) {
  bool is_endless =
      job && job_timer(job) && job->depth > UNCUT_ROUNDS &&
      (job->depth > THOROUGH_TIMER_ROUNDS || vm->ticks - vm->event_loop.entry_tick > STARTUP_TICKS);
  detour_of(vm)->has_left_timer |= is_endless;
  detour_of(vm)->forks->is_open |= is_endless;
  return is_endless || policy_budgets.ends_job(vm, job);
}

static void cut_off(Vm *vm, const char *limit) {
  bool is_timer = detour_of(vm)->has_left_timer && !vm->frame && vm->ticks <= path_of(vm)->wind_down_at;
  if (!is_timer) policy_budgets.cut_off(vm, limit);
}

static Value own_value(Vm *vm, Value holder, const char *name) {
  const Property *property = is_object(holder) ? object_find(as_object(holder), vm_key(vm, name).id) : NULL;
  return property ? property->value : UNDEFINED;
}

// What a plain run makes up, a variation makes up differently.
static void vary_the_world(Vm *vm, Value global) {
  uint32_t variation = vm->program->variation;
  clock_advance(vm, variation * MILLISECONDS_PER_VARIATION);
  Value environment = own_value(vm, own_value(vm, global, "process"), "env");
  for (uint32_t i = 0; variation && is_object(environment) && i < INVENTED_SETTINGS; i++) {
    Value setting = unknown_new(&vm->heap, TYPE_STRING, hash_mix(variation, i));
    object_install(&vm->heap, as_object(environment), key_invent(&vm->heap, variation + i).id, setting, 0);
  }
}

void detour_begin(Vm *vm) {
  Forks *forks = vm->program->forks;
  if (!forks->tests) forks->tests = ARENA_ARRAY(forks->arena, uint32_t, vm->instruction_count);
  for (uint32_t i = 0; i < forks->all.count; i++) forks->all.items[i].visits = forks->all.items[i].turns = 0;
  forks->handovers.count = 0;
  Value global = object_value(vm->intrinsics[INTRINSIC_GLOBAL]);
  Detour *detour = policy_of(vm)->detour = ARENA_NEW(&vm->heap.lasting, Detour);
  *detour = (Detour){.forks = forks,
                     .eval = own_value(vm, global, "eval"),
                     .is_exposed = ARENA_ARRAY(&vm->heap.lasting, bool, vm->code_count)};
  vary_the_world(vm, global);
  vm->hooks.observe = observe;
  vm->hooks.forcing.branch = branch;
  vm->hooks.budgets.tick = tick;
  vm->hooks.budgets.ends_loop = ends_loop;
  vm->hooks.budgets.ends_job = ends_job;
  vm->hooks.budgets.cut_off = cut_off;
}
