#include "rules/finding.h"

const char *level_name(Level level) {
  static const char *const NAMES[] = {"off", "note", "warning", "error"};
  return NAMES[level];
}

const char *confirmation_name(Confirmation confirmation) {
  static const char *const NAMES[] = {"none", "not-run", "refuted", "confirmed"};
  return NAMES[confirmation];
}
