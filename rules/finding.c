#include "rules/finding.h"

const char *level_name(Level level) {
  static const char *const NAMES[] = {"off", "note", "warning", "error"};
  return NAMES[level];
}
