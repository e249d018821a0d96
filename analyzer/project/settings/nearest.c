#include "project/settings/nearest.h"

#include <ctype.h>

// Bounds the quadratic table of edit distances. Every valid name is shorter.
enum { MAX_COMPARED_LENGTH = 64 };

static uint32_t least(uint32_t left, uint32_t right) { return left < right ? left : right; }

static bool same(char left, char right) { return tolower((uint8_t)left) == tolower((uint8_t)right); }

uint32_t edit_distance(Text left, Text right) {
  uint32_t rows = least(left.length, MAX_COMPARED_LENGTH), columns = least(right.length, MAX_COMPARED_LENGTH);
  uint8_t cost[MAX_COMPARED_LENGTH + 1][MAX_COMPARED_LENGTH + 1] = {{0}};
  for (uint32_t i = 0; i <= rows; i++) cost[i][0] = (uint8_t)i;
  for (uint32_t j = 0; j <= columns; j++) cost[0][j] = (uint8_t)j;
  for (uint32_t i = 1; i <= rows; i++) {
    for (uint32_t j = 1; j <= columns; j++) {
      const char *a = left.bytes + i - 1, *b = right.bytes + j - 1;
      uint32_t best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !same(*a, *b));
      if (i > 1 && j > 1 && same(*a, b[-1]) && same(a[-1], *b)) best = least(best, cost[i - 2][j - 2] + 1U);
      cost[i][j] = (uint8_t)best;
    }
  }
  return cost[rows][columns];
}

const char *nearest_name(const char *given, const char *const *names, uint32_t count) {
  const char *nearest = NULL;
  uint32_t shortest = NONE;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t distance = edit_distance(text_of(given), text_of(names[i]));
    // `delete` is far from `delete-property` by edits, and `ignorePatterns` from `ignore`.
    bool is_part =
        strlen(given) >= MIN_NAME_PART && (strstr(names[i], given) || starts_with(given, names[i]));
    if (is_part) distance = least(distance, 2);
    if (distance >= shortest) continue;
    shortest = distance;
    nearest = names[i];
  }
  return nearest;
}
