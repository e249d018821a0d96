// The one table of options. The parser, `--help`, the man page and the completions all read it.
#pragma once
#include "cli/usage/arguments.h"

// A command takes whole groups, and help lists options under them.
typedef enum {
  GROUP_ANALYSIS,
  GROUP_OUTPUT,
  GROUP_FINDINGS,
  GROUP_NEW,
  GROUP_FIXES,
  GROUP_MEASURE,
  GROUP_SERVER,
  GROUP_GENERAL,
  GROUP_COUNT
} OptionGroup;

// The values that an option or a command accepts; NULL past the last.
typedef const char *Choices(uint32_t index);

typedef struct Option Option;
struct Option {
  OptionGroup group;
  const char *name;
  char letter;       // Or 0.
  const char *value; // What help calls it; NULL for a switch. Shells complete a FILE.
  const char *help;
  Choices *choices; // For the value, or if it has the form `A=B`, for A.

  // Stores the value, or says what is wrong with it and gives false. Without one, the `bool` of a switch or
  // the string of a value goes to the offset `field` in Arguments.
  bool (*apply)(Arguments *arguments, const char *value);
  size_t field;
};

// Ends with an entry that has no name.
extern const Option options[];

const char *option_group_title(OptionGroup group);
bool option_letter_takes_value(char letter);
bool option_apply(const Option *option, Arguments *arguments, const char *value);
// Whether its value has the form `A=B`. Such an option may be repeated.
bool option_takes_pair(const Option *option);

Choices rule_choices;
Strings choices_list(Arena *arena, Choices *choices);
// The index of `value`; NONE, after saying that it is an unknown `noun`.
uint32_t choose(Arena *arena, const char *noun, const char *value, Choices *choices);
