#include "report/manual.h"

static Text next_line(const char **cursor) {
  Text line = {*cursor, (uint32_t)strcspn(*cursor, "\n")};
  *cursor += line.length + ((*cursor)[line.length] == '\n');
  return line;
}

void manual_write(Page *page, const Rule *rule) {
  bool in_code = false;
  for (const char *cursor = rule_manual(rule->id); *cursor;) {
    Text line = next_line(&cursor);
    bool is_fence = starts_with(line.bytes, "```");
    in_code ^= is_fence;
    page_add_text(page,
                  is_fence                           ? STYLE_DIM
                  : !in_code && line.bytes[0] == '#' ? STYLE_BOLD
                                                     : STYLE_PLAIN,
                  line);
    page_end_line(page);
  }
}

void manual_write_index(Page *page) {
  uint32_t widest = 0;
  for (uint32_t i = 0; i < rule_count(); i++) {
    if (strlen(rule_at(i)->id) > widest) widest = (uint32_t)strlen(rule_at(i)->id);
  }
  for (uint32_t i = 0; i < rule_count(); i++) {
    const Rule *rule = rule_at(i);
    page_add(page, STYLE_BOLD, rule->id);
    page_move_to(page, widest + 2);
    page_add(page, level_style(rule->level), level_name(rule->level));
    page_move_to(page, widest + 11);
    page_paragraph(page, STYLE_PLAIN, rule->summary);
  }
}

const char *manual_abstract(Arena *arena, const Rule *rule) {
  Buffer abstract = {.arena = arena};
  for (const char *cursor = rule_manual(rule->id); *cursor;) {
    Text line = next_line(&cursor);
    bool is_prose = line.length && line.bytes[0] != '#';
    if (!is_prose && abstract.count) break;
    if (!is_prose) continue;
    if (abstract.count) buffer_add_char(&abstract, ' ');
    buffer_add(&abstract, line.bytes, line.length);
  }
  return buffer_string(&abstract);
}
