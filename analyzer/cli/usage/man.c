// `shapelint man`
#include "cli/usage/help.h"
#include "rules/rule.h"

// One line of roff text, with code in backticks set in bold.
static void print_text(const char *text) {
  bool is_code = false;
  if (*text == '.' || *text == '\'') fputs("\\&", stdout);
  for (; *text; text++) {
    if (*text == '`') {
      is_code = !is_code;
      fputs(is_code ? "\\fB" : "\\fR", stdout);
    } else if (*text == '-' || *text == '\\') {
      fputs(*text == '-' ? "\\-" : "\\e", stdout);
    } else {
      putchar(*text);
    }
  }
  putchar('\n');
}

static void print_definition(Arena *arena, const char *term, const char *operand, const char *meaning) {
  puts(".TP");
  print_text(arena_format(arena, "`%s`%s%s", term, operand && *operand ? " " : "", operand ? operand : ""));
  print_text(as_sentence(arena, meaning));
}

static void print_definitions(Arena *arena, const char *title, const Definition *definitions) {
  printf(".SH %s\n", title);
  for (; definitions->term; definitions++)
    print_definition(arena, definitions->term, NULL, definitions->meaning);
}

static void print_options(Arena *arena) {
  puts(".SH OPTIONS");
  for (const Option *option = options; option->name; option++) {
    if (option == options || option[-1].group != option->group)
      printf(".SS %s\n", option_group_title(option->group));
    const char *letter = option->letter ? arena_format(arena, "-%c, ", option->letter) : "";
    print_definition(arena, arena_format(arena, "%s--%s", letter, option->name), option->value,
                     help_for_option(arena, option));
  }
}

Status run_man(Arguments *arguments) {
  static const Definition environment[] = {{"NO_COLOR", "If set, `--color auto` uses no colour"}, {0}};
  static const Definition files[] = {
      {"shapelint.json", "The configuration, looked for at and above the paths"}, {0}};
  Arena *arena = &arguments->arena;
  puts(".TH SHAPELINT 1 \"\" \"shapelint " SHAPELINT_VERSION "\" \"User Commands\"\n"
       ".SH NAME\nshapelint \\- find where differing object shapes slow JavaScript on V8\n"
       ".SH SYNOPSIS\n.B shapelint\n[COMMAND] [OPTIONS] [PATH...]\n"
       ".SH DESCRIPTION");
  print_text(help_introduction);
  puts(".SH COMMANDS");
  for (const Command *command = commands; command->name; command++)
    print_definition(arena, command->name, command->operands, command->summary);
  print_options(arena);
  puts(".SH RULES");
  for (uint32_t i = 0; i < rule_count(); i++)
    print_definition(arena, rule_at(i)->id, NULL, rule_at(i)->summary);
  print_definitions(arena, "EXIT STATUS", help_statuses);
  print_definitions(arena, "ENVIRONMENT", environment);
  print_definitions(arena, "FILES", files);
  print_definitions(arena, "EXAMPLES", help_examples);
  return STATUS_CLEAN;
}
