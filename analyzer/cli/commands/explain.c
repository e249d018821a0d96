// `shapelint explain`
#include "cli/commands/commands.h"
#include "cli/io/output.h"
#include "cli/session.h"
#include "explain/render.h"
#include "os/path.h"
#include "report/formats/json.h"
#include "report/formats/text.h"

typedef struct {
  const char *path;
  uint32_t line, column; // The column is 0 if none was given.
} Spot;

// Takes a last `:NUMBER` off the text; NONE if there is none.
static uint32_t take_number(char *text) {
  char *colon = strrchr(text, ':');
  size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
  if (digits == 0 || digits > 9 || colon[1 + digits]) return NONE;
  *colon = '\0';
  return (uint32_t)strtoul(colon + 1, NULL, 10);
}

static bool parse_spot(Arguments *arguments, Spot *spot) {
  if (!arguments->operands.count)
    return complain("`shapelint explain` needs FILE:LINE, such as `src/a.js:12`");
  const char *operand = arguments->operands.items[0];
  char *path = arena_string(&arguments->arena, operand);
  if (ends_with(path, ":")) path[strlen(path) - 1] = '\0'; // As copied from a list of sites.
  uint32_t last = take_number(path), first = take_number(path);
  *spot = first == NONE ? (Spot){path, last, 0} : (Spot){path, first, last};
  if (last == NONE || !*path)
    return complain("`shapelint explain` needs FILE:LINE or FILE:LINE:COLUMN, not `%s`", operand);
  if (last == 0 || first == 0)
    return complain("lines and columns count from 1, so `%s` names nothing", operand);
  if (disk_status(path).kind == FILE_FOLDER) return complain("%s is a folder, not a file", path);
  return true;
}

// The callers of a file are elsewhere, so by default the working directory is analysed with it.
static void choose_paths(Arguments *arguments, const Spot *spot) {
  Arena *arena = &arguments->arena;
  const char *directory = disk_real_path(arena, "."), *file = disk_real_path(arena, spot->path);
  bool is_inside = directory && file && path_within(directory, file);
  if (arguments->operands.count == 1 && is_inside) vec_push(arena, &arguments->operands, ".");
  arguments->operands.items[0] = spot->path;
}

static uint32_t find_file(Arena *arena, const Session *session, const char *path) {
  const char *real_path = disk_real_path(arena, path);
  if (!real_path) real_path = path_join(arena, session->report.directory, disk_portable_path(arena, path));
  for (uint32_t i = 0; i < session->analysis->files.count; i++) {
    const SourceFile *file = &session->analysis->files.items[i];
    if (file->is_reported && strcmp(file->real_path, real_path) == 0) return i;
  }
  return NONE;
}

// A finding is located at a store or a `delete`; explain the access that it slows.
static const Explanation *explain_finding_at(const Session *session, Explainer *explainer, uint32_t file,
                                             const Spot *spot) {
  for (uint32_t i = 0; i < session->analysis->findings.count; i++) {
    const Finding *finding = &session->analysis->findings.items[i];
    Position start = place_start(session->analysis, finding->place);
    if (finding->place.file == file && start.line == spot->line &&
        (!spot->column || start.column == spot->column))
      return explain_finding(explainer, finding);
  }
  return NULL;
}

static Explanations explain_spot(const Session *session, Explainer *explainer, uint32_t file,
                                 const Spot *spot) {
  Arena *arena = &session->arguments->arena;
  const LineIndex *lines = &session->analysis->files.items[file].lines;
  const Explanation *suffering = explain_finding_at(session, explainer, file, spot);
  Explanations list = {0}, own = {0};
  if (suffering) vec_push(arena, &list, suffering);
  if (!spot->column) {
    own = explain_line(explainer, file, spot->line);
  } else {
    const Explanation *found =
        explain_offset(explainer, file, line_index_offset(lines, (Position){spot->line, spot->column}));
    if (found) vec_push(arena, &own, found);
  }
  for (uint32_t i = 0; i < own.count; i++) {
    if (!suffering || !place_equal(own.items[i]->place, suffering->place))
      vec_push(arena, &list, own.items[i]);
  }
  return list;
}

static bool have_same_maps(const Explanation *left, const Explanation *right) {
  if (left->map_count != right->map_count || left->layouts.count != right->layouts.count) return false;
  for (uint32_t i = 0; i < left->layouts.count; i++) {
    if (!map_equal(left->layouts.items[i].map, right->layouts.items[i].map)) return false;
  }
  return true;
}

// On a line with several accesses, one that repeats a tree or has nothing amiss gets only its headline.
static bool adds_nothing(Explanations list, uint32_t index) {
  for (uint32_t i = 0; i < index; i++) {
    if (have_same_maps(list.items[i], list.items[index])) return true;
  }
  return index > 0 && list.items[index]->map_count <= 1 && list.items[0]->map_count > 1;
}

static void write_text(const Session *session, Explanations list, FILE *stream) {
  Page page = page_open(stream, console_look(session->arguments, stream));
  for (uint32_t i = 0; i < list.count; i++) {
    if (adds_nothing(list, i)) continue;
    if (i > 0) page_end_line(&page);
    explanation_write(&page, session->analysis, list.items[i]);
  }
  for (uint32_t i = 0, named = 0; i < list.count; i++) {
    if (!adds_nothing(list, i)) continue;
    if (named++ == 0) {
      page_end_line(&page);
      page_add(&page, STYLE_BOLD, "Also on this line");
      page_end_line(&page);
    }
    page_format(&page, STYLE_DIM, "  %s: ", place_text(&page.arena, session->analysis, list.items[i]->place));
    page_add(&page, STYLE_PLAIN, list.items[i]->headline);
    page_end_line(&page);
  }
  page_close(&page);
}

static void write_json(const Session *session, Explanations list, FILE *stream) {
  JsonList items = json_list_open(stream, "{\"version\":1,\"explanations\":");
  for (uint32_t i = 0; i < list.count; i++)
    json_list_add(&items, explanation_json(session->analysis, list.items[i]));
  json_list_close(&items, "}\n");
}

static void write_html(const Session *session, Explanations list, FILE *stream) {
  fputs(explanations_page(&session->arguments->arena, session->analysis, list, (Links){0}), stream);
}

static void write_markdown(const Session *session, Explanations list, FILE *stream) {
  for (uint32_t i = 0; i < list.count; i++) {
    fprintf(stream, "%s%s", i ? "\n" : "",
            explanation_markdown(&session->arguments->arena, session->analysis, list.items[i]));
  }
}

typedef void ExplanationWriter(const Session *session, Explanations list, FILE *stream);

static ExplanationWriter *writer_for(const Format *format) {
  static const struct {
    const char *name;
    ExplanationWriter *write;
  } writers[] = {
      {"text", write_text}, {"json", write_json}, {"html", write_html}, {"markdown", write_markdown}};
  for (size_t i = 0; i < COUNT_OF(writers); i++) {
    if (strcmp(writers[i].name, format->name) == 0) return writers[i].write;
  }
  return NULL;
}

static bool deliver(const Session *session, Explanations list) {
  bool is_delivered = true;
  for (uint32_t i = session->arguments->further_reports.count + 1; i-- > 0;) {
    const Destination *destination = destination_at(session->arguments, i);
    Output output = {.stream = stdout};
    if (destination->path && !output_open(&session->arguments->arena, destination->path, &output))
      return false;
    writer_for(destination->format)(session, list, output.stream);
    if (destination->path) is_delivered &= output_finish(&output);
  }
  if (session->arguments->wants_statistics) statistics_write(session->analysis, stderr);
  return is_delivered;
}

static bool explain(const Session *session, const Spot *spot, const char *operand) {
  uint32_t file = find_file(&session->arguments->arena, session, spot->path);
  if (file == NONE) return complain("%s was not analysed", spot->path);
  uint32_t lines = line_count(&session->analysis->files.items[file]);
  if (spot->line > lines)
    return complain("%s has only %s", spot->path, counted(&session->arguments->arena, lines, "line"));
  Explainer *explainer = explainer_new(session->analysis);
  explainer_show_all(explainer);
  Explanations list = explain_spot(session, explainer, file, spot);
  bool is_done =
      list.count ? deliver(session, list)
                 : complain("%s has no property access, and makes no object that the analysis saw", operand);
  explainer_free(explainer);
  return is_done;
}

Status run_explain(Arguments *arguments) {
  for (uint32_t i = 0; destination_at(arguments, i); i++) {
    const Format *format = destination_at(arguments, i)->format;
    if (writer_for(format)) continue;
    complain("`shapelint explain` writes text, json, html or markdown, not %s", format->name);
    return STATUS_FAILED;
  }
  Spot spot = {0};
  if (!parse_spot(arguments, &spot)) return STATUS_FAILED;
  const char *operand = arguments->operands.items[0];
  choose_paths(arguments, &spot);
  arguments->request.keeps_facts = true;
  Session session;
  bool is_done = session_start(&session, arguments) && explain(&session, &spot, operand);
  session_end(&session);
  return is_done ? STATUS_CLEAN : STATUS_FAILED;
}
