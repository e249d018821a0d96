// `shapelint completions`
#include "cli/commands/commands.h"
#include "cli/io/console.h"

static const char *joined(Arena *arena, Choices *choices, const char *suffix) {
  Buffer words = {.arena = arena};
  for (uint32_t i = 0; choices(i); i++) buffer_format(&words, "%s%s%s", i ? " " : "", choices(i), suffix);
  return buffer_string(&words);
}

static const char *command_words(Arena *arena) {
  Buffer words = {.arena = arena};
  for (const Command *command = commands; command->name; command++)
    buffer_format(&words, "%s ", command->name);
  return buffer_string(&words);
}

static const char *option_words(Arena *arena, const Option *option) {
  return joined(arena, option->choices, option_takes_pair(option) ? "=" : "");
}

static bool takes_file(const Option *option) { return strcmp(option->value, "FILE") == 0; }

// Help without backticks, for a place between single quotes in which a quote is written as `quote`.
static const char *description(Arena *arena, const char *help, const char *quote) {
  Buffer text = {.arena = arena};
  for (; *help; help++) {
    if (*help == '\'') {
      buffer_add_string(&text, quote);
    } else if (*help != '`') {
      buffer_add_char(&text, *help);
    }
  }
  return buffer_string(&text);
}

static void print_bash_values(Arena *arena) {
  for (const Option *option = options; option->name; option++) {
    if (!option->value) continue;
    printf("    --%s", option->name);
    if (option->letter) printf(" | -%c", option->letter);
    fputs(") ", stdout);
    if (option->choices) printf("words='%s'; ", option_words(arena, option));
    if (option_takes_pair(option)) fputs("compopt -o nospace 2>/dev/null; ", stdout);
    printf("files=%s ;;\n", takes_file(option) ? "1" : "");
  }
}

static void print_bash_commands(Arena *arena) {
  for (const Command *command = commands; command->name; command++) {
    printf("        %s) options='", command->name);
    for (const Option *option = options; option->name; option++) {
      if (command_takes(command, option)) printf(" --%s", option->name);
    }
    printf("' words='%s' files=%s ;;\n", command->choices ? joined(arena, command->choices, "") : "",
           command_takes_paths(command) ? "1" : "");
  }
}

static void print_bash(Arena *arena) {
  printf("_shapelint() {\n"
         "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
         "  local commands='%s' options words files\n"
         "  local command=${commands%%%% *}\n"
         "  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "  [[ $current == = ]] && current=\n"
         "  ((COMP_CWORD > 1)) && [[ \" $commands \" == *\" ${COMP_WORDS[1]} \"* ]] && "
         "command=${COMP_WORDS[1]}\n"
         "  case $previous in\n",
         command_words(arena));
  print_bash_values(arena);
  puts("    *)\n      case $command in");
  print_bash_commands(arena);
  puts("      esac\n"
       "      ((COMP_CWORD == 1)) && words=$commands\n"
       "      [[ $current == -* ]] && words=$options files=\n"
       "      ;;\n"
       "  esac\n"
       "  local match\n"
       "  COMPREPLY=()\n"
       "  while IFS= read -r match; do COMPREPLY+=(\"$match\"); done < <(\n"
       "    compgen -W \"$words\" -- \"$current\"\n"
       "    [[ $files ]] && compgen -f -- \"$current\"\n"
       "  )\n"
       "  [[ $files ]] && compopt -o filenames 2>/dev/null\n"
       "  return 0\n"
       "}\n"
       "complete -F _shapelint shapelint");
}

static void print_zsh_option(Arena *arena, const Option *option, const char *spelling) {
  printf("      '%s%s[%s]", option_takes_pair(option) ? "*" : "", spelling,
         description(arena, option->help, "'\\''"));
  if (option->value) printf(":%s:", option->value);
  if (option->choices && option_takes_pair(option)) {
    printf("{compadd -S = %s}", joined(arena, option->choices, ""));
  } else if (option->choices) {
    printf("(%s)", option_words(arena, option));
  } else if (option->value) {
    fputs(takes_file(option) ? "_files" : " ", stdout);
  }
  puts("'");
}

static void print_zsh_command(Arena *arena, const Command *command) {
  printf("  %s)\n    specs=(\n", command->name);
  for (const Option *option = options; option->name; option++) {
    if (!command_takes(command, option)) continue;
    print_zsh_option(arena, option, arena_format(arena, "--%s%s", option->name, option->value ? "=" : ""));
    if (option->letter)
      print_zsh_option(arena, option, arena_format(arena, "-%c%s", option->letter, option->value ? "+" : ""));
  }
  if (command->choices) printf("      '1:name:(%s)'\n", joined(arena, command->choices, ""));
  if (command_takes_paths(command)) puts("      '*:path:_files'");
  puts("    ) ;;");
}

static void print_zsh(Arena *arena) {
  printf("#compdef shapelint\nlocal command=%s\nlocal -a specs subcommands\nsubcommands=(\n",
         commands[0].name);
  for (const Command *command = commands; command->name; command++) {
    printf("  '%s:%s'\n", command->name, description(arena, command->summary, "'\\''"));
  }
  puts(")\n"
       "if ((CURRENT == 2)); then\n"
       "  [[ $PREFIX == -* ]] || _describe command subcommands\n"
       "elif [[ -n ${(M)subcommands:#${words[2]}:*} ]]; then\n"
       "  command=$words[2]\n"
       "  shift words\n"
       "  ((CURRENT--))\n"
       "fi\n"
       "case $command in");
  for (const Command *command = commands; command->name; command++) print_zsh_command(arena, command);
  puts("esac\n_arguments -S $specs");
}

static void print_fish_option(Arena *arena, const Option *option) {
  Buffer others = {.arena = arena};
  for (const Command *command = commands; command->name; command++) {
    if (!command_takes(command, option)) buffer_format(&others, " %s", command->name);
  }
  printf("complete -c shapelint -l %s", option->name);
  if (option->letter) printf(" -s %c", option->letter);
  if (others.count) printf(" -n 'not __fish_seen_subcommand_from%s'", buffer_string(&others));
  if (option->value) fputs(takes_file(option) ? " -r" : " -x", stdout);
  if (option->choices) printf(" -a '%s'", option_words(arena, option));
  printf(" -d '%s'\n", description(arena, option->help, "\\'"));
}

static void print_fish(Arena *arena) {
  for (const Command *command = commands; command->name; command++) {
    printf("complete -c shapelint -n __fish_use_subcommand -a %s -d '%s'\n", command->name,
           description(arena, command->summary, "\\'"));
    if (command_takes_paths(command)) continue;
    printf("complete -c shapelint -n '__fish_seen_subcommand_from %s' -f -a '%s'\n", command->name,
           command->choices ? joined(arena, command->choices, "") : "");
  }
  for (const Option *option = options; option->name; option++) print_fish_option(arena, option);
}

static const struct {
  const char *name;
  void (*print)(Arena *arena);
} shells[] = {{"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};

const char *shell_choices(uint32_t index) { return index < COUNT_OF(shells) ? shells[index].name : NULL; }

Status run_completions(Arguments *arguments) {
  if (!arguments->operands.count) {
    complain("name a shell: bash, zsh or fish");
    return STATUS_FAILED;
  }
  uint32_t shell = choose(&arguments->arena, "shell", arguments->operands.items[0], shell_choices);
  if (shell == NONE) return STATUS_FAILED;
  shells[shell].print(&arguments->arena);
  return STATUS_CLEAN;
}
