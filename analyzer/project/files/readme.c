#include "project/files/readme.h"

#include <ctype.h>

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

static bool is_word_character(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || byte == '$';
}

// `Fuse` spells `fuse.js`, and `markdownIt` spells `@scope/markdown-it`.
static bool spells_package(Text word, const char *name) {
  const char *rest = path_base(name);
  for (uint32_t i = 0; i < word.length; i++, rest++) {
    rest += strspn(rest, "-.");
    if (!*rest || tolower((unsigned char)word.bytes[i]) != tolower((unsigned char)*rest)) return false;
  }
  return name_is_among(text_of(rest), ".js -js js") || !*rest;
}

// The first variable that is called or read from, and spells the package. NULL bytes if there is none.
static Text find_package_variable(const char *code, const char *name) {
  for (const char *at = code; *at; at++) {
    if (!is_word_character(*at)) continue;
    Text word = {at, 1};
    while (is_word_character(at[word.length])) word.length++;
    bool is_used = at[word.length] == '.' || at[word.length] == '(';
    bool is_variable = !isdigit((unsigned char)*at) && (at == code || !strchr("./'\"", at[-1]));
    if (is_used && is_variable && spells_package(word, name)) return word;
    at += word.length - 1;
  }
  return (Text){0};
}

static bool mentions_in_quotes(Arena *arena, const char *code, const char *name) {
  return strstr(code, arena_format(arena, "'%s", name)) || strstr(code, arena_format(arena, "\"%s", name));
}

// The import takes the place of the prose above the first example, so that no offset moves.
static void import_package(Arena *arena, char *code, const char *name) {
  Text variable = find_package_variable(code, name);
  if (!variable.bytes || strpbrk(name, "'\\\r\n") || mentions_in_quotes(arena, code, name)) return;
  const char *id = arena_copy(arena, variable.bytes, variable.length);
  Text import = text_of(arena_format(arena, "var %s=(m=>m.%s??m.default??m)(require('%s'));", id, id, name));
  char *prose = code + strcspn(code, " ;\r\n");
  if (strspn(prose, " ;\r\n") >= import.length) memcpy(prose, import.bytes, import.length);
}

ComponentScripts readme_scripts(Arena *arena, Text markdown, const char *package_name) {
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
  import_package(arena, code, package_name);
  return scripts;
}
