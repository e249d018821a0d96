#include "project/files/readme.h"

#include "os/path.h"

File *readme_in(Project *project, const File *folder) {
  static const char *const stems[] = {"README", "Readme", "readme"};
  static const char *const extensions[] = {"md", "markdown"};
  for (size_t i = 0; i < COUNT_OF(extensions); i++) {
    for (size_t j = 0; j < COUNT_OF(stems); j++) {
      File *file = project_regular_file(project, folder,
                                        arena_format(&project->arena, "%s.%s", stems[j], extensions[i]));
      if (file) return file->real;
    }
  }
  return NULL;
}

// The word after a line's fence; NULL bytes if the line is no fence.
static Text fence_label(const char *line) {
  line += strspn(line, " \t");
  size_t marks = strspn(line, line[0] == '~' ? "~" : "`");
  if (marks < 3) return (Text){0};
  line += marks + strspn(line + marks, " \t");
  return (Text){line, (uint32_t)strcspn(line, " \t\r\n")};
}

ComponentScripts readme_scripts(Arena *arena, Text markdown) {
  char *code = arena_copy(arena, markdown.bytes, markdown.length);
  ComponentScripts scripts = {.code = {code, markdown.length}, .language = LANGUAGE_JAVASCRIPT};
  bool is_fenced = false, is_code = false;
  for (uint32_t start = markdown.length - text_without_bom(markdown).length, end; start < markdown.length;
       start = end + 1) {
    end = start + (uint32_t)strcspn(markdown.bytes + start, "\r\n");
    Text label = fence_label(markdown.bytes + start);
    if (label.bytes || !is_code) memset(code + start, ' ', end - start);
    if (!label.bytes) continue;
    code[start] = ';'; // An example need not end its last statement.
    is_fenced = !is_fenced;
    bool is_typed = is_fenced && name_is_among(label, "ts typescript tsx");
    is_code = is_typed || (is_fenced && name_is_among(label, "js javascript mjs cjs jsx"));
    if (is_typed) scripts.language = LANGUAGE_TSX;
  }
  return scripts;
}
