#include "cli/usage/help.h"

#include "cli/io/console.h"

enum { MEANING_COLUMN = 30 };

const char help_introduction[] = "Predicts the hidden classes (maps) that V8 will give the objects of a "
                                 "JavaScript or TypeScript program, and "
                                 "shows where differing shapes will slow it, without running it. A PATH is a "
                                 "file, a folder, or `-` for standard "
                                 "input; the default is the working directory.";

const Definition help_examples[] = {
    {"shapelint src", "Check a folder"},
    {"shapelint --since main", "Show what this branch made worse"},
    {"shapelint sites src/a.js", "Show the maps at each access in a file"},
    {"shapelint explain a.js:9", "Show why several maps reach an access"},
    {"shapelint verify -- npm test", "Check the findings against a real run"},
    {"shapelint rule late-field", "Explain a rule"},
    {0},
};

const Definition help_statuses[] = {
    {"0", "No warning or error"},
    {"1", "Warnings or errors"},
    {"2", "The job could not be done: bad usage or configuration, a missing path, a failed write, an "
          "internal error"},
    {0},
};

const char *help_for_option(Arena *arena, const Option *option) {
  Buffer help = {.arena = arena};
  buffer_add_string(&help, option->help);
  for (uint32_t i = 0; option->choices && !option_takes_pair(option) && option->choices(i); i++) {
    buffer_format(&help, "%s%s", i ? ", " : ": ", option->choices(i));
  }
  return buffer_string(&help);
}

static void write_heading(Page *page, const char *title) {
  page_end_line(page);
  page_format(page, STYLE_BOLD, "%s:", title);
  page_end_line(page);
}

static void write_definition(Page *page, const char *term, const char *meaning, uint32_t column) {
  page_format(page, STYLE_NOTE, "  %s ", term);
  page_move_to(page, column);
  page_paragraph(page, STYLE_PLAIN, meaning);
}

static void write_definitions(Page *page, const char *title, const Definition *definitions, uint32_t column) {
  write_heading(page, title);
  for (; definitions->term; definitions++)
    write_definition(page, definitions->term, definitions->meaning, column);
}

static void write_options(Page *page, const Command *command) {
  Arena *arena = &page->arena;
  for (const Option *option = options; option->name; option++) {
    if (!command_takes(command, option)) continue;
    if (option == options || option[-1].group != option->group)
      write_heading(page, option_group_title(option->group));
    const char *letter = option->letter ? arena_format(arena, "-%c, ", option->letter) : "    ";
    const char *term =
        arena_format(arena, "%s--%s %s", letter, option->name, option->value ? option->value : "");
    write_definition(page, term, help_for_option(arena, option), MEANING_COLUMN);
  }
}

static void write_usage(Page *page, const char *introduction, const char *command, const char *operands) {
  page_paragraph(page, STYLE_PLAIN, introduction);
  page_end_line(page);
  page_add(page, STYLE_BOLD, "Usage: ");
  page_format(page, STYLE_PLAIN, "shapelint %s [OPTIONS] %s", command, operands);
  page_end_line(page);
}

static void write_overview(Page *page) {
  write_usage(page, help_introduction, "[COMMAND]", commands[0].operands);
  write_heading(page, "Commands");
  for (const Command *command = commands; command->name; command++) {
    write_definition(page, arena_format(&page->arena, "%s %s", command->name, command->operands),
                     command->summary, MEANING_COLUMN);
  }
  write_options(page, &commands[0]);
  write_definitions(page, "Examples", help_examples, MEANING_COLUMN);
  write_definitions(page, "Exit status", help_statuses, 5);
}

Status run_help(Arguments *arguments) {
  Page page = page_open(stdout, console_look(arguments, stdout));
  const Command *command = arguments->command;
  if (command) {
    write_usage(&page, as_sentence(&page.arena, command->summary), command->name, command->operands);
    write_options(&page, command);
  } else {
    write_overview(&page);
  }
  page_close(&page);
  return STATUS_CLEAN;
}
