#include "cli/usage/arguments.h"

#include "cli/commands/commands.h"
#include "cli/io/console.h"
#include "cli/usage/options.h"

typedef struct {
  Arguments *arguments;
  const char *const *words;
  uint32_t count, next;
  Vec(const Option *) used;
} Parser;

static const Option *find_option(Parser *parser, const char *written) {
  Arena *arena = &parser->arguments->arena;
  Strings names = {0};
  for (const Option *option = options; option->name; option++) {
    const char *name = arena_format(arena, "--%s", option->name);
    if (strcmp(written, name) == 0 || (option->letter && written[1] == option->letter && !written[2]))
      return option;
    vec_push(arena, &names, name);
  }
  complain_of_unknown(arena, "option", written, &names);
  return NULL;
}

// Takes `--name`, `--name=VALUE`, `--name VALUE`, `-n`, `-nVALUE` or `-n VALUE`.
static bool parse_option(Parser *parser, const char *word) {
  Arena *arena = &parser->arguments->arena;
  bool is_long = word[1] == '-', has_letter_value = !is_long && option_letter_takes_value(word[1]);
  size_t length = has_letter_value ? 2 : strcspn(word, "=");
  const Option *option = find_option(parser, arena_copy(arena, word, length));
  if (!option) return false;
  const char *value = word[length] ? word + length + (word[length] == '=') : NULL;
  if (value && !option->value) return complain("`--%s` takes no value", option->name);
  if (!value && option->value && parser->next < parser->count &&
      !starts_with(parser->words[parser->next], "--")) {
    value = parser->words[parser->next++];
  }
  if (option->value && (!value || !*value))
    return complain("`--%s` needs a value: --%s %s", option->name, option->name, option->value);
  vec_push(arena, &parser->used, option);
  return option_apply(option, parser->arguments, value);
}

static bool parse_words(Parser *parser) {
  Arguments *arguments = parser->arguments;
  bool takes_options = true;
  while (parser->next < parser->count) {
    const char *word = parser->words[parser->next++];
    if (takes_options && strcmp(word, "--") == 0) {
      takes_options = false;
    } else if (takes_options && word[0] == '-' && word[1]) {
      if (!parse_option(parser, word)) return false;
    } else if (takes_options && !arguments->command && !arguments->operands.count && command_find(word)) {
      arguments->command = command_find(word);
    } else if (!takes_options && arguments->command && command_takes_program(arguments->command)) {
      vec_push(&arguments->arena, &arguments->program, word);
    } else {
      vec_push(&arguments->arena, &arguments->operands, word);
    }
  }
  return true;
}

bool arguments_parse(Arguments *arguments, const char *const *words, uint32_t count) {
  Parser parser = {.arguments = arguments, .words = words, .count = count};
  arguments->output.format = format_at(0);
  if (!parse_words(&parser)) return false;
  const Command *command = arguments->command ? arguments->command : &commands[0];
  for (uint32_t i = 0; i < parser.used.count; i++) {
    const Option *option = parser.used.items[i];
    if (!command_takes(command, option))
      return complain("`--%s` does not apply to `shapelint %s`", option->name, command->name);
  }
  return true;
}
