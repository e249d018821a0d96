// A backtracking matcher. One explicit stack holds the choices still to try and the registers to restore.
#include "regexp/pattern.h"

typedef struct {
  RegexpMatcher *matcher;
  const Regexp *regexp;
  Utf16 subject;
  uint32_t *registers;
  uint32_t budget;
  bool undecided;
} Search;

typedef struct {
  uint32_t next, position;
} Thread;

static bool spend(Search *search, uint32_t steps) {
  search->matcher->steps += steps;
  search->undecided |= search->matcher->steps > search->budget;
  return !search->undecided;
}

static void add_choice(Search *search, uint32_t instruction, uint32_t position) {
  vec_push(search->matcher->arena, &search->matcher->stack, (RegexpBacktrack){instruction, position, true});
}

static void set_register(Search *search, uint32_t slot, uint32_t value) {
  uint32_t old = search->registers[slot];
  if (old == value) return;
  vec_push(search->matcher->arena, &search->matcher->stack, (RegexpBacktrack){slot, old, false});
  search->registers[slot] = value;
}

// Goes back to the newest choice above `base`, if there is one.
static bool backtrack(Search *search, uint32_t base, Thread *thread) {
  RegexpMatcher *matcher = search->matcher;
  while (matcher->stack.count > base) {
    RegexpBacktrack entry = matcher->stack.items[--matcher->stack.count];
    if (entry.is_choice) {
      *thread = (Thread){entry.target, entry.value};
      return true;
    }
    search->registers[entry.target] = entry.value;
  }
  return false;
}

static void drop_choices(RegexpMatcher *matcher, uint32_t base) {
  uint32_t kept = base;
  for (uint32_t i = base; i < matcher->stack.count; i++)
    if (!matcher->stack.items[i].is_choice) matcher->stack.items[kept++] = matcher->stack.items[i];
  matcher->stack.count = kept;
}

static bool splits_pair(const Search *search, uint32_t position) {
  return (search->regexp->flags & REGEXP_CODE_POINTS) && position > 0 && position < search->subject.length &&
         is_lead_surrogate(search->subject.units[position - 1]) &&
         is_trail_surrogate(search->subject.units[position]);
}

static bool consume(Search *search, const CharSet *set, bool backward, uint32_t *position) {
  if (*position == (backward ? 0 : search->subject.length)) return false;
  uint32_t inner = backward ? *position - 1 : *position + 1;
  const uint16_t *units = search->subject.units;
  bool is_pair = splits_pair(search, inner);
  uint32_t character = is_pair ? join_surrogates(units[inner - 1], units[inner]) : units[inner - !backward];
  *position = backward ? inner - is_pair : inner + is_pair;
  if (character >= ASCII_END) spend(search, set->ranges.count / 16);
  RegexpOutcome outcome = charset_test(set, character);
  search->undecided |= outcome == REGEXP_UNDECIDED;
  return outcome == REGEXP_MATCH;
}

static bool consume_run(Search *search, const RegexpInstruction *instruction, Thread *thread) {
  const RegexpNode *repeat = instruction->node;
  for (uint32_t count = 0; count < repeat->max; count++) {
    if (count >= repeat->min) add_choice(search, thread->next, thread->position);
    if (!spend(search, 1) || !consume(search, repeat->child->set, instruction->backward, &thread->position))
      return false;
  }
  return true;
}

static bool same_character(Search *search, uint32_t left, uint32_t right, uint32_t flags) {
  if (left == right || !(flags & REGEXP_IGNORE_CASE)) return left == right;
  search->undecided |= left >= ASCII_END || right >= ASCII_END;
  return is_ascii_letter(left) && (left ^ right) == 0x20;
}

static bool consume_group(Search *search, const RegexpInstruction *instruction, uint32_t *position) {
  uint32_t start = search->registers[instruction->slot], end = search->registers[instruction->slot + 1];
  if (start == NONE || end == NONE) return true;
  uint32_t length = end - start;
  if (length > (instruction->backward ? *position : search->subject.length - *position)) return false;
  uint32_t from = instruction->backward ? *position - length : *position;
  const uint16_t *units = search->subject.units;
  for (uint32_t i = 0; i < length; i++)
    if (!spend(search, 1) ||
        !same_character(search, units[start + i], units[from + i], instruction->node->flags))
      return false;
  *position = instruction->backward ? from : from + length;
  return !splits_pair(search, *position);
}

static bool is_edge(uint32_t unit, uint32_t flags) {
  bool ends_line = unit == '\n' || unit == '\r' || unit == 0x2028 || unit == 0x2029;
  return unit == NONE || (ends_line && (flags & REGEXP_MULTILINE));
}

static bool is_word(uint32_t unit, uint32_t flags) {
  return is_word_character(unit) || (folds_unicode(flags) && (unit == LONG_S || unit == KELVIN_SIGN));
}

static bool holds(const Search *search, const RegexpNode *node, uint32_t position) {
  uint32_t before = position > 0 ? search->subject.units[position - 1] : NONE;
  uint32_t after = position < search->subject.length ? search->subject.units[position] : NONE;
  if (node->kind == PATTERN_START) return is_edge(before, node->flags);
  if (node->kind == PATTERN_END) return is_edge(after, node->flags);
  return (is_word(before, node->flags) != is_word(after, node->flags)) != node->is_negated;
}

static bool run(Search *search, Thread thread);

// The body is matched once: what it captured stays, and its other choices go.
static bool look(Search *search, const RegexpInstruction *instruction, Thread *thread) {
  uint32_t base = search->matcher->stack.count;
  bool found = run(search, *thread);
  drop_choices(search->matcher, base);
  thread->next = instruction->target;
  return found != instruction->node->is_negated;
}

static void test_loop(Search *search, const RegexpInstruction *instruction, Thread *thread) {
  const RegexpNode *repeat = instruction->node;
  uint32_t rounds = search->registers[instruction->slot];
  if (rounds < repeat->min) return;
  if (rounds < repeat->max)
    add_choice(search, repeat->is_lazy ? thread->next : instruction->target, thread->position);
  if (rounds >= repeat->max || repeat->is_lazy) thread->next = instruction->target;
}

static void enter_loop(Search *search, const RegexpInstruction *instruction, uint32_t position) {
  const RegexpNode *repeat = instruction->node;
  set_register(search, instruction->slot + 1, position);
  for (uint32_t slot = 2 * repeat->group; slot < 2 * repeat->group_end; slot++)
    set_register(search, slot, NONE);
  spend(search, (repeat->group_end - repeat->group) / 4);
}

static bool repeat_loop(Search *search, const RegexpInstruction *instruction, Thread *thread) {
  uint32_t rounds = search->registers[instruction->slot];
  bool was_empty = thread->position == search->registers[instruction->slot + 1];
  if (was_empty && rounds >= instruction->node->min) return false;
  set_register(search, instruction->slot, rounds + 1);
  thread->next = instruction->target;
  return true;
}

// False if the thread fails here.
static bool step(Search *search, const RegexpInstruction *instruction, Thread *thread) {
  switch (instruction->operation) {
    case MATCH_SET: return consume(search, instruction->node->set, instruction->backward, &thread->position);
    case MATCH_RUN: return consume_run(search, instruction, thread);
    case MATCH_BACKREFERENCE: return consume_group(search, instruction, &thread->position);
    case MATCH_ASSERT: return holds(search, instruction->node, thread->position);
    case MATCH_LOOK: return look(search, instruction, thread);
    case MATCH_LOOP_AGAIN: return repeat_loop(search, instruction, thread);
    case MATCH_SPLIT: add_choice(search, instruction->target, thread->position); break;
    case MATCH_JUMP: thread->next = instruction->target; break;
    case MATCH_SAVE: set_register(search, instruction->slot, thread->position); break;
    case MATCH_LOOP_INIT: set_register(search, instruction->slot, 0); break;
    case MATCH_LOOP_TEST: test_loop(search, instruction, thread); break;
    case MATCH_LOOP_ENTER: enter_loop(search, instruction, thread->position); break;
    case MATCH_ACCEPT: break;
  }
  return true;
}

static bool run(Search *search, Thread thread) {
  uint32_t base = search->matcher->stack.count;
  while (spend(search, 1)) {
    const RegexpInstruction *instruction = &search->regexp->code[thread.next++];
    if (instruction->operation == MATCH_ACCEPT) return true;
    if (!step(search, instruction, &thread) && !backtrack(search, base, &thread)) break;
  }
  return false;
}

static bool is_anchored(const Regexp *regexp) {
  const RegexpNode *first = regexp->tree->kind == PATTERN_SEQUENCE ? regexp->tree->child : NULL;
  return first && first->kind == PATTERN_START && !(first->flags & REGEXP_MULTILINE);
}

RegexpOutcome regexp_match(RegexpMatcher *matcher, const Regexp *regexp, Utf16 subject, uint32_t start,
                           uint32_t budget) {
  matcher->steps = 0;
  if (regexp->status != REGEXP_READY) return REGEXP_UNDECIDED;
  matcher->stack.count = matcher->registers.count = 0;
  for (uint32_t i = 0; i < regexp->register_count; i++) vec_push(matcher->arena, &matcher->registers, NONE);
  Search search = {matcher, regexp, subject, matcher->registers.items, budget, false};
  spend(&search, regexp->register_count / 4);
  bool tries_once = (regexp->flags & REGEXP_STICKY) || is_anchored(regexp);
  for (uint32_t at = start - splits_pair(&search, start); at <= subject.length; at++) {
    if (splits_pair(&search, at)) continue;
    if (run(&search, (Thread){0, at})) return REGEXP_MATCH;
    if (search.undecided) return REGEXP_UNDECIDED;
    if (tries_once) break;
  }
  return REGEXP_NO_MATCH;
}
