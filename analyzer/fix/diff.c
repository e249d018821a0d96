// Writes a revision as a unified diff. Which lines were kept is known, so there is nothing to search for.
#include "fix/revise.h"

// Lines of context, as in `diff -u`.
enum { CONTEXT = 3 };

typedef struct {
  char sign;
  Text text;
} DiffLine;

typedef Vec(DiffLine) DiffLines;

static void add_new_lines(Arena *arena, DiffLines *lines, Text text, uint32_t start, uint32_t end) {
  while (start < end) {
    const char *feed = memchr(text.bytes + start, '\n', end - start);
    uint32_t length = feed ? (uint32_t)(feed - text.bytes) + 1 - start : end - start;
    vec_push(arena, lines, (DiffLine){'+', {text.bytes + start, length}});
    start += length;
  }
}

static DiffLines lines_of(Arena *arena, const RevisedFile *file) {
  DiffLines lines = {0};
  uint32_t done = 0;
  for (uint32_t i = 0; i < file->new_lines.count; i++) {
    uint32_t start = file->old_lines.items[i], now = file->new_lines.items[i];
    Text text = {file->original.bytes + start, file->old_lines.items[i + 1] - start};
    if (now != NONE) add_new_lines(arena, &lines, file->text, done, now);
    if (now != NONE) done = now + text.length;
    vec_push(arena, &lines, (DiffLine){now == NONE ? '-' : ' ', text});
  }
  add_new_lines(arena, &lines, file->text, done, file->text.length);
  return lines;
}

// As git quotes it.
static void add_path(Buffer *diff, const char *marker, char side, const char *path) {
  bool is_plain = true;
  for (const char *byte = path; *byte; byte++)
    is_plain &= (uint8_t)*byte >= ' ' && *byte != '"' && *byte != '\\';
  buffer_format(diff, is_plain ? "%s %c/" : "%s \"%c/", marker, side);
  for (const char *byte = path; *byte; byte++)
    buffer_format(diff, (uint8_t)*byte < ' ' || *byte == '"' || *byte == '\\' ? "\\%03o" : "%c", *byte);
  buffer_add_string(diff, !is_plain ? "\"\n" : strchr(path, ' ') ? "\t\n" : "\n");
}

static uint32_t count_without(const DiffLines *lines, uint32_t start, uint32_t end, char sign) {
  uint32_t count = 0;
  for (uint32_t i = start; i < end; i++) count += lines->items[i].sign != sign;
  return count;
}

static void add_hunk(Buffer *diff, const DiffLines *lines, uint32_t start, uint32_t end) {
  buffer_format(diff, "@@ -%u,%u +%u,%u @@\n", count_without(lines, 0, start, '+') + 1,
                count_without(lines, start, end, '+'), count_without(lines, 0, start, '-') + 1,
                count_without(lines, start, end, '-'));
  for (const DiffLine *line = lines->items + start; line < lines->items + end; line++) {
    buffer_add_char(diff, line->sign);
    buffer_add(diff, line->text.bytes, line->text.length);
    if (line->text.bytes[line->text.length - 1] != '\n')
      buffer_add_string(diff, "\n\\ No newline at end of file\n");
  }
}

Text revised_diff(Arena *arena, const RevisedFile *file, const char *path) {
  DiffLines lines = lines_of(arena, file);
  Buffer diff = {.arena = arena};
  add_path(&diff, "---", 'a', path);
  add_path(&diff, "+++", 'b', path);
  for (uint32_t first = 0; first < lines.count; first++) {
    if (lines.items[first].sign == ' ') continue;
    uint32_t last = first;
    for (uint32_t i = first; i < lines.count && i <= last + 2 * CONTEXT + 1; i++)
      if (lines.items[i].sign != ' ') last = i;
    add_hunk(&diff, &lines, first > CONTEXT ? first - CONTEXT : 0,
             lines.count - last > CONTEXT ? last + CONTEXT + 1 : lines.count);
    first = last;
  }
  const char *bytes = buffer_string(&diff);
  return (Text){bytes, diff.count};
}
