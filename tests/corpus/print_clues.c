// print_clues SEED FILE...: a line of JSON for each named access that the verdict weighs in one sample, for
// fit.mjs.
#include <stdio.h>
#include <stdlib.h>

#include "engine/engine.h"
#include "verdict/candidates.h"

static void print_list(const char *before, const float *clues, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) printf("%s%.4g", i ? "," : before, (double)clues[i]);
  putchar(']');
}

static void print_site(const SourceFile *file, const Site *site, const Candidates *candidates) {
  Position at = line_index_position(&file->lines, site->place.span.start);
  printf("{\"place\":\"%s:%u:%u:%s\",\"kind\":\"%llx\",", file->path, at.line, at.column,
         site->is_store ? "store" : "load", (unsigned long long)candidates->list.items[0].receiver->kind);
  print_list("\"site\":[", candidates->clues, SITE_CLUES);
  printf(",\"maps\":[");
  for (uint32_t i = 1; i < candidates->list.count; i++)
    print_list(i > 1 ? ",[" : "[", candidates->list.items[i].clues, MAP_CLUES);
  puts("]}");
}

static void print_group(const Analysis *analysis, uint32_t group) {
  const Facts *facts = analysis->facts.items[group];
  Candidates candidates = candidates_begin(facts);
  for (uint32_t i = 0; i < facts->sites.count; i++) {
    const Site *site = &facts->sites.items[i];
    const SourceFile *file = &analysis->files.items[site->place.file];
    candidates_collect(&candidates, i);
    bool is_weighed = candidates.list.count > 0 && !site_is_exact(site);
    if (is_weighed && site->kind == SITE_NAMED && file->group == group) print_site(file, site, &candidates);
  }
  arena_free(&candidates.arena);
}

int main(int argc, const char **argv) {
  if (argc < 3) return 2;
  Request request = {.paths = argv + 2,
                     .path_count = (uint32_t)argc - 2,
                     .seed = (uint32_t)strtoul(argv[1], NULL, 10),
                     .most_samples = 1,
                     .keeps_facts = true};
  Analysis *analysis = engine_analyse(&request);
  int status = analysis->error ? 2 : 0;
  if (analysis->error) (void)fprintf(stderr, "%s\n", analysis->error);
  for (uint32_t i = 0; i < analysis->facts.count; i++) print_group(analysis, i);
  analysis_free(analysis);
  return status;
}
