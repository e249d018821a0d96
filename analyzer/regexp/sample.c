// Makes up a string for a pattern, by walking it and drawing each choice from a seed.
#include "base/hash.h"
#include "regexp/pattern.h"

// A sample is short, so few repeats and groups matter. MAX_VISITS bounds nested repeats that add no text.
enum { MAX_VISITS = 1024, REMEMBERED_GROUPS = 16, MAX_EXTRA_ROUNDS = 2 };

typedef struct {
  uint64_t seed;
  uint16_t *units;
  uint32_t length, visits;
  uint32_t starts[REMEMBERED_GROUPS], ends[REMEMBERED_GROUPS];
  const RegexpNode *expected; // The body of a lookahead that no character has followed yet.
} Sampler;

static uint32_t draw(Sampler *sampler, uint32_t count) {
  sampler->seed = hash_mix(sampler->seed, count);
  return (uint32_t)(sampler->seed % count);
}

static void add_character(Sampler *sampler, uint32_t code_point) {
  if (sampler->length + 2 <= REGEXP_SAMPLE_LENGTH)
    sampler->length += utf16_encode(code_point, sampler->units + sampler->length);
  sampler->expected = NULL;
}

// NONE if the set has no member in the range.
static uint32_t draw_member(Sampler *sampler, const CharSet *set, CharRange range) {
  uint8_t members[ASCII_END];
  uint32_t count = 0;
  for (uint32_t c = range.first; c <= range.last; c++)
    if (charset_test(set, c) == REGEXP_MATCH) members[count++] = (uint8_t)c;
  return count > 0 ? members[draw(sampler, count)] : NONE;
}

// Real text is mostly lower-case letters, and seldom has control characters.
static void add_member(Sampler *sampler, const CharSet *set) {
  static const CharRange preferred[] = {{'a', 'z'}, {' ', '~'}, {'\t', '\n'}, {0, ASCII_END - 1}};
  uint32_t member = NONE;
  for (size_t i = draw(sampler, 4) == 0; member == NONE && i < COUNT_OF(preferred); i++)
    member = draw_member(sampler, set, preferred[i]);
  if (member == NONE && set->ranges.count > 0 && !set->is_negated)
    member = set->ranges.items[draw(sampler, set->ranges.count)].first;
  add_character(sampler, member == NONE ? 0xE9 : member);
}

static const RegexpNode *draw_alternative(Sampler *sampler, const RegexpNode *choice) {
  const RegexpNode *chosen = choice->child;
  uint32_t seen = 1;
  for (const RegexpNode *child = chosen->next; child; child = child->next)
    if (draw(sampler, ++seen) == 0) chosen = child;
  return chosen;
}

static void walk(Sampler *sampler, const RegexpNode *node);

static void walk_repeat(Sampler *sampler, const RegexpNode *node) {
  uint32_t spare = node->max - node->min;
  uint32_t rounds = node->min + draw(sampler, (spare < MAX_EXTRA_ROUNDS ? spare : MAX_EXTRA_ROUNDS) + 1);
  for (uint32_t i = 0; i < rounds && sampler->visits < MAX_VISITS; i++) walk(sampler, node->child);
}

static void walk_group(Sampler *sampler, const RegexpNode *node) {
  uint32_t start = sampler->length;
  walk(sampler, node->child);
  if (node->group >= REMEMBERED_GROUPS) return;
  sampler->starts[node->group] = start;
  sampler->ends[node->group] = sampler->length;
}

static void walk(Sampler *sampler, const RegexpNode *node) {
  if (++sampler->visits > MAX_VISITS) return;
  switch (node->kind) {
    case PATTERN_SET: add_member(sampler, node->set); break;
    case PATTERN_CHOICE: walk(sampler, draw_alternative(sampler, node)); break;
    case PATTERN_REPEAT: walk_repeat(sampler, node); break;
    case PATTERN_GROUP: walk_group(sampler, node); break;
    case PATTERN_SEQUENCE:
      for (const RegexpNode *child = node->child; child; child = child->next) walk(sampler, child);
      break;
    case PATTERN_BACKREFERENCE:
      if (node->group >= REMEMBERED_GROUPS) break;
      for (uint32_t i = sampler->starts[node->group]; i < sampler->ends[node->group]; i++)
        add_character(sampler, sampler->units[i]);
      break;
    case PATTERN_LOOK:
      if (!node->is_negated && !node->looks_behind) sampler->expected = node->child;
      if (!node->is_negated && node->looks_behind && sampler->length == 0) walk(sampler, node->child);
      break;
    default: break;
  }
}

uint32_t regexp_sample(const Regexp *regexp, uint64_t seed, uint16_t units[REGEXP_SAMPLE_LENGTH]) {
  if (regexp->status != REGEXP_READY) return 0;
  Sampler sampler = {.seed = seed, .units = units};
  walk(&sampler, regexp->tree);
  if (sampler.expected) walk(&sampler, sampler.expected);
  return sampler.length;
}
