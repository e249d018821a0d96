#include "fix/revise.h"

#include "fix/edits.h"

// Each pass analyses again, and fixes that undo each other must not loop forever.
enum { MAX_PASSES = 8 };

static RevisedFile *revised_file(Arena *arena, Revisions *revisions, const SourceFile *source) {
  for (uint32_t i = 0; i < revisions->files.count; i++)
    if (strcmp(revisions->files.items[i].real_path, source->real_path) == 0)
      return &revisions->files.items[i];
  Text text = {arena_copy(arena, source->text.bytes, source->text.length), source->text.length};
  RevisedFile file = {arena_string(arena, source->path), arena_string(arena, source->real_path),
                      .original = text, .text = text};
  for (uint32_t at = 0; at < text.length; at++) {
    if (at > 0 && text.bytes[at - 1] != '\n') continue;
    vec_push(arena, &file.old_lines, at);
    vec_push(arena, &file.new_lines, at);
  }
  vec_push(arena, &file.old_lines, text.length);
  vec_push(arena, &revisions->files, file);
  return vec_last(&revisions->files);
}

// `edits` are those of this file.
static void follow_lines(RevisedFile *file, const Edit *edit, const Edit *end) {
  uint32_t shift = 0, done = 0;
  for (uint32_t i = 0; i < file->new_lines.count; i++) {
    uint32_t *start = &file->new_lines.items[i],
             length = file->old_lines.items[i + 1] - file->old_lines.items[i];
    if (*start == NONE) continue;
    for (; edit < end && edit->place.span.end <= *start; edit++)
      shift += (uint32_t)strlen(edit->text) - (edit->place.span.end - edit->place.span.start);
    uint32_t now = *start + shift;
    bool is_kept =
        now >= done && now <= file->text.length && length <= file->text.length - now &&
        (now == 0 || file->text.bytes[now - 1] == '\n') &&
        memcmp(file->text.bytes + now, file->original.bytes + file->old_lines.items[i], length) == 0 &&
        (file->text.bytes[now + length - 1] == '\n' || now + length == file->text.length);
    *start = is_kept ? now : NONE;
    if (is_kept) done = now + length;
  }
}

static void record(Arena *arena, Revisions *revisions, const Analysis *analysis, const Edits *edits) {
  for (const Edit *first = edits->items, *end; first < edits->items + edits->count; first = end) {
    for (end = first; end < edits->items + edits->count && end->place.file == first->place.file;) end++;
    RevisedFile *file = revised_file(arena, revisions, &analysis->files.items[first->place.file]);
    file->text = edits_apply(arena, analysis, edits, first->place.file);
    follow_lines(file, first, end);
  }
}

Revisions revisions_of(Arena *arena, const Analysis *analysis, const Edits *edits) {
  Revisions revisions = {0};
  if (edits->count > 0) record(arena, &revisions, analysis, edits);
  return revisions;
}

bool revision_covers(RevisionScope scope, const Analysis *analysis, uint32_t index) {
  const Finding *finding = &analysis->findings.items[index];
  bool has_rule = scope.rule_count == 0;
  for (uint32_t i = 0; i < scope.rule_count; i++) has_rule |= strcmp(scope.rules[i], finding->rule) == 0;
  return has_rule && (scope.includes_notes || finding->level > LEVEL_NOTE) &&
         !(scope.is_excluded && scope.is_excluded[index]);
}

// The edits of one pass, which live as long as `*fixes`.
static Edits choose(Revisions *revisions, const Request *request, const Analysis *analysis,
                    RevisionScope scope, Fixes **fixes) {
  Arena scratch = {0};
  uint32_t count = analysis->findings.count;
  bool *wanted = ARENA_ARRAY(&scratch, bool, count), *taken = ARENA_ARRAY(&scratch, bool, count);
  for (uint32_t i = 0; i < count; i++) {
    const Remedy *remedy = &analysis->findings.items[i].remedy;
    wanted[i] = revision_covers(scope, analysis, i) &&
                ((scope.is_chosen && scope.is_chosen[i]) || !(remedy->is_slight || remedy->is_trade));
  }
  *fixes = fixes_propose(analysis, wanted, request->jobs);
  revisions->unsafe_left = 0;
  for (uint32_t i = 0; i < count && !scope.includes_unsafe; i++) {
    if (!(*fixes)->by_finding[i] || !(*fixes)->by_finding[i]->risk) continue;
    (*fixes)->by_finding[i] = NULL;
    revisions->unsafe_left++;
  }
  fixes_check(*fixes, request);
  Edits edits = fixes_combine(&(*fixes)->arena, *fixes, scope.includes_unsafe, taken);
  for (uint32_t i = 0; i < count; i++) revisions->fixed += taken[i];
  arena_free(&scratch);
  return edits;
}

static int by_path(const void *left, const void *right) {
  return strcmp(((const RevisedFile *)left)->path, ((const RevisedFile *)right)->path);
}

Revisions revise(Arena *arena, const Request *request, const Analysis *analysis, RevisionScope scope) {
  Revisions revisions = {0};
  Request current = *request;
  if (!request->cache) current.cache = engine_cache_new();
  Analysis *latest = NULL;
  for (uint32_t pass = 1; !analysis->error; pass++) {
    Fixes *fixes;
    Edits edits = choose(&revisions, &current, analysis, scope, &fixes);
    // What a fix uncovers in a measured program takes a new run to see.
    bool is_measured = analysis->run && !analysis->run->matches_nothing;
    bool is_last = edits.count == 0 || pass == MAX_PASSES || scope.is_excluded || is_measured;
    if (edits.count > 0) record(arena, &revisions, analysis, &edits);
    if (!is_last) current = request_with_edits(arena, &current, analysis, &edits);
    fixes_free(fixes);
    if (is_last) break;
    analysis_free(latest);
    analysis = latest = engine_analyse(&current);
  }
  analysis_free(latest);
  if (!request->cache) engine_cache_free(current.cache);
  vec_sort(&revisions.files, by_path);
  return revisions;
}
