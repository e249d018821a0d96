// Loops over the keys of an object, and tests for an own key.
#pragma once
#include "fix/draft.h"

// `o.hasOwnProperty(k)`, `Object.hasOwn(o, k)`, `hasOwnProperty.call(o, k)` or a helper that returns one.
typedef struct {
  const Node *object, *key; // NULL if it is no such test.
} OwnTest;

OwnTest own_test(const Draft *draft, const Node *call);

typedef enum {
  GUARD_NONE,
  GUARD_WRAPS, // `if (own) ...` is the whole body.
  GUARD_LEADS, // `if (own && more) ...` is.
  GUARD_SKIPS, // `if (!own) continue` comes first.
} GuardForm;

// `for (key in object)` or `for (key of Object.keys(object))`.
typedef struct {
  const Node *loop; // NULL if it is neither.
  const Node *key, *object;
  GuardForm form;
  const Node *guard, *test; // The `if`, and the test for an own key in it.
} KeyLoop;

KeyLoop key_loop(const Draft *draft, const Node *node);
// The statement itself, or the only one in its block; NULL if there are more.
const Node *sole_statement(const Node *statement);
