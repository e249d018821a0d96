#include "engine/outline.h"

#include "os/parallel.h"
#include "project/files/component.h"

typedef struct {
  Arena *arena;
  ComponentScripts scripts;
  Outline outline;
} Job;

static void outline_job(void *context, uint32_t index, uint32_t worker) {
  (void)index, (void)worker;
  Job *job = context;
  SyntaxOptions options = {0};
  if (job->scripts.language == LANGUAGE_TYPESCRIPT) options.dialect = DIALECT_TYPESCRIPT;
  if (job->scripts.language == LANGUAGE_TSX) options.dialect = DIALECT_TSX;
  job->outline = syntax_outline(job->arena, job->scripts.code, &options);
}

Outline file_outline(Arena *arena, const char *path, Text text) {
  Job job = {.arena = arena, .scripts = {.code = text, .language = language_of(path)}};
  if (job.scripts.language == LANGUAGE_COMPONENT) job.scripts = component_scripts(arena, text);
  if (job.scripts.language != LANGUAGE_JSON) parallel_for(1, 1, outline_job, &job);
  return job.outline;
}
