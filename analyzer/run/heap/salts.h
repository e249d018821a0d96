// Mixed into a seed, these keep one draw apart from another. Their values mean nothing, but to change one
// draws every result anew, so they follow no other numbering.
#pragma once

enum {
  SALT_MISSING_PART = 1,
  SALT_KEY_TEXT = 2,
  SALT_PROMISE = 11,
  SALT_ENVIRONMENT = 16,
  SALT_FIRST_ERROR = 18,
  SALT_RECEIVER = 18,
  SALT_ARGUMENT_COUNT = 21,
  SALT_PROTOTYPE = 25,
  SALT_PREPARATION = 26,
  SALT_MATCH_END = 28,
  SALT_MATCH_START = 29,
  SALT_MATCH_GROUPS = 31,
  SALT_FIRST_OPERATOR = 44,
  SALT_EQUALITY = 58,
  SALT_TO_NUMBER = 70,
  SALT_TYPEOF = 72,
  SALT_FORCING = 73,
  SALT_LONG_CALL = 77,
  SALT_PAYMENT = 79,
  SALT_KEY_COUNT = 82,
  SALT_FOLLOW_UP = 83,
  SALT_LENIENCE = 85,
  SALT_YIELD = 88,
  SALT_CALL = 90,
  SALT_JSX = 92,
  SALT_SHARD = 93,
};
