// The maps behind the code under the cursor: as a tooltip, and as a page for a panel.
#include "explain/render.h"
#include "lsp/protocol/uri.h"
#include "lsp/view.h"

// The offset in the analysed text; NONE for code that was typed since.
static uint32_t analysed_offset(Focus *focus, uint32_t offset) {
  Drift back = drift_reverse(&focus->view.server->scratch, &view_file(&focus->view, focus->file)->drift);
  Span span;
  return drift_carry_whole(&back, (Span){offset, offset + 1}, &span) ? span.start : NONE;
}

static bool holds(Span span, uint32_t offset) { return span.start <= offset && offset < span.end; }

// The innermost one around an offset, or NULL.
static const Function *function_at(const Focus *focus, uint32_t offset) {
  const Facts *facts = focus_facts(focus);
  const Function *best = NULL;
  for (uint32_t i = 0; i < facts->functions.count; i++) {
    const Function *function = &facts->functions.items[i];
    if (function->place.file != focus->file || function->parent == NONE ||
        !holds(function->place.span, offset))
      continue;
    if (!best || function->place.span.start > best->place.span.start) best = function;
  }
  return best;
}

static bool is_on_word(Text text, uint32_t offset, const char *word) {
  uint32_t length = (uint32_t)strlen(word);
  for (uint32_t start = offset < length ? 0 : offset - length + 1; start <= offset; start++) {
    if (start + length <= text.length && memcmp(text.bytes + start, word, length) == 0) return true;
  }
  return false;
}

static const Explanation *explain_cursor(Focus *focus, uint32_t cursor) {
  uint32_t offset = analysed_offset(focus, cursor);
  if (offset == NONE) return NULL;
  const Explanation *explanation = explain_offset(focus->explainer, focus->file, offset);
  if (explanation && explanation->subject == SUBJECT_ACCESS) return explanation;
  const Function *function = function_at(focus, offset);
  if (!function || holds(function->head, offset)) return explanation;
  // The maps of a class belong to its name.
  if (function->is_constructor &&
      is_on_word(focus->view.analysis->files.items[focus->file].text, offset, "constructor"))
    return explain_offset(focus->explainer, focus->file, function->head.start);
  // A literal may be pages long, and the code of its methods is not about its map.
  return explanation && explanation->place.span.start < function->place.span.start ? NULL : explanation;
}

// Drops the lines of fences and the backslashes of escapes.
static const char *plain_text(Arena *arena, const char *markdown) {
  Buffer text = {.arena = arena};
  bool is_fenced = false;
  for (const char *line = markdown, *end; *line; line = end) {
    end = line + strcspn(line, "\n");
    end += *end == '\n';
    if (starts_with(line, "~~~~")) is_fenced = !is_fenced;
    if (starts_with(line, "~~~~")) continue;
    bool is_code = is_fenced;
    for (const char *at = line; at < end; at++) {
      if (!is_fenced && *at == '`') is_code = !is_code;
      if (!is_code && *at == '*') continue;
      if (!is_code && *at == '\\' && at + 1 < end) at++;
      buffer_add_char(&text, *at);
    }
  }
  return buffer_string(&text);
}

Answer on_hover(Server *server, const Call *call) {
  Focus focus;
  Answer answer;
  if (!focus_on(server, call, WAIT_A_WHILE, &focus, &answer)) return answer;
  const Analysis *analysis = focus.view.analysis;
  const Explanation *explanation = explain_cursor(&focus, focus.span.start);
  if (!explanation || explanation->map_count == 0) return answer_with(NULL);
  const char *text = explanation_markdown(&server->scratch, analysis, explanation);
  bool takes_markdown = server->client.takes_markdown;
  cJSON *contents = rpc_object("kind", cJSON_CreateString(takes_markdown ? "markdown" : "plaintext"));
  cJSON_AddStringToObject(contents, "value", takes_markdown ? text : plain_text(&server->scratch, text));
  cJSON *hover = rpc_object("contents", contents);
  Span span;
  if (explanation->place.file == focus.file &&
      drift_carry(&view_file(&focus.view, focus.file)->drift, explanation->place.span, &span) &&
      holds(span, focus.span.start))
    cJSON_AddItemToObject(hover, "range", rpc_range(&focus.document->lines, span));
  return answer_with(hover);
}

// The links of a page run a command of the client's, with the place's number in `locations`. A URI in the
// page would miss the translation that a remote editor gives it.
typedef struct {
  View *view;
  const char *command;
  cJSON *locations;
} Linker;

static const char *link_to(void *context, Arena *arena, Place place) {
  const Linker *linker = context;
  cJSON *location = view_location(linker->view, place);
  if (!location) return NULL;
  int index = cJSON_GetArraySize(linker->locations);
  cJSON_AddItemToArray(linker->locations, location);
  return arena_format(arena, "command:%s?%%5B%d%%5D", uri_encode(arena, linker->command), index);
}

static const Explanation *explain_finding_at(Focus *focus, uint32_t offset) {
  Span findings = findings_in_file(focus->view.analysis, focus->file);
  for (uint32_t i = findings.start; i < findings.end; i++) {
    const Finding *finding = &focus->view.analysis->findings.items[i];
    if (finding->place.span.start > offset || offset > finding->place.span.end) continue;
    const Explanation *explanation = explain_finding(focus->explainer, finding);
    if (explanation) return explanation;
  }
  return NULL;
}

// A cursor stands between characters, and often just after the name. On a finding, what matters is the access
// that suffers from it, and not the single map that its own store sees.
static const Explanation *explain_near(Focus *focus) {
  uint32_t cursor = focus->span.start, offset = analysed_offset(focus, cursor);
  const Explanation *here = explain_cursor(focus, cursor);
  const Explanation *before = cursor ? explain_cursor(focus, cursor - 1) : NULL;
  if (before && (!here || (here->subject != SUBJECT_ACCESS && before->subject == SUBJECT_ACCESS)))
    here = before;
  if (offset == NONE || (here && here->subject == SUBJECT_ACCESS && here->map_count > 1)) return here;
  const Explanation *of_finding = explain_finding_at(focus, offset);
  if (of_finding || here) return of_finding ? of_finding : here;
  uint32_t line = line_index_position(&focus->view.analysis->files.items[focus->file].lines, offset).line;
  Explanations on_line = explain_line(focus->explainer, focus->file, line);
  return on_line.count ? on_line.items[0] : NULL;
}

Answer on_transition_tree(Server *server, const Call *call) {
  Focus focus;
  Answer answer;
  if (!focus_on(server, call, WAIT_A_WHILE, &focus, &answer)) return answer;
  const Explanation *explanation = explain_near(&focus);
  if (!explanation) return answer_with(NULL);
  Linker linker = {&focus.view, rpc_string(call->params, "linkCommand"), cJSON_CreateArray()};
  Links links = {linker.command ? link_to : NULL, &linker};
  const char *page =
      explanations_page(&server->scratch, focus.view.analysis, (Explanations){&explanation, 1, 1}, links);
  cJSON *tree = rpc_object("html", cJSON_CreateString(page));
  cJSON_AddItemToObject(tree, "locations", linker.locations);
  return answer_with(tree);
}
