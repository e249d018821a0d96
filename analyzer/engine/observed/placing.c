// Finds a run's places in the files as they are now.
#include "engine/observed/observed.h"
#include "observations/anchors.h"
#include "observations/saved_run.h"
#include "os/path.h"

static const Observations *read_saved(Run *run, const File *file) {
  Text text = {0};
  Observations *observations = ARENA_NEW(run->arena, Observations);
  const char *error = file_read(run->arena, file, &text);
  if (!error) error = saved_run_read(run->arena, text, observations);
  if (error) project_fail(&run->project, file, "%s", error);
  return error ? NULL : observations;
}

static uint32_t count_present(Run *run, const Observations *observations, const File *folder) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < observations->files.count; i++)
    count += project_regular_file(&run->project, folder, observations->files.items[i].path) != NULL;
  return count;
}

// The paths start from where the command was run, which is most likely at or above the saved run or here.
static const File *find_folder(Run *run, const Observations *observations, const File *saved) {
  if (!saved) return project_named_file(&run->project, observations->folder);
  const File *starts[] = {saved->parent, run->project.directory}, *best = saved->parent;
  uint32_t most = 0;
  for (size_t i = 0; i < COUNT_OF(starts); i++) {
    for (const File *folder = starts[i]; folder && most < observations->files.count;
         folder = folder->parent) {
      uint32_t count = count_present(run, observations, folder);
      if (count <= most) continue;
      most = count;
      best = folder;
    }
  }
  return best;
}

// Gives, by the run's file, whether it is analysed now or has gone. The others are merely not asked for.
static bool *place_anchors(Run *run, PlacedRun *placed, const File *folder) {
  const Observations *observations = placed->observations;
  uint32_t *offsets = ARENA_ARRAY(run->arena, uint32_t, observations->anchors.count);
  uint32_t *indices = ARENA_ARRAY(run->arena, uint32_t, observations->files.count);
  bool *counts = ARENA_ARRAY(run->arena, bool, observations->files.count);
  for (uint32_t i = 0; i < run->loaded.count; i++) placed->files[i] = NONE;
  for (uint32_t i = 0; i < observations->files.count; i++) {
    const File *file = project_regular_file(&run->project, folder, observations->files.items[i].path);
    uint32_t id = file ? table_get(&run->module_ids, file->real->id) : NONE;
    const Module *module = id == NONE ? NULL : run->modules.items[id];
    indices[i] = module && module->is_loaded ? module->index : NONE;
    counts[i] = !file || indices[i] != NONE;
    if (indices[i] == NONE) continue;
    placed->files[module->index] = i;
    anchors_find(observations, i, &module->lines, offsets);
  }
  for (uint32_t i = 0; i < observations->anchors.count; i++) {
    uint32_t file = indices[observations->anchors.items[i].file];
    placed->places[i] =
        file == NONE || offsets[i] == NONE ? NOWHERE : (Place){file, {offsets[i], offsets[i]}};
  }
  return counts;
}

static void list_stale(Run *run, const PlacedRun *placed, const File *folder, bool *counts,
                       RunSummary *summary) {
  const Observations *observations = placed->observations;
  Arena *arena = &run->analysis->arena;
  bool *is_listed = ARENA_ARRAY(run->arena, bool, observations->files.count);
  for (const HotSpot *spot = observations->spots.items;
       spot < observations->spots.items + observations->spots.count; spot++) {
    uint32_t file = observations->anchors.items[spot->anchor].file;
    if (placed->places[spot->anchor].file != NONE || !counts[file]) continue;
    summary->stale_spots++;
    summary->stale_share += spot->shares[PERIOD_STEADY];
    if (is_listed[file]) continue;
    is_listed[file] = true;
    const File *stale = project_file(&run->project, folder, observations->files.items[file].path);
    vec_push(arena, &summary->stale_files, arena_string(arena, project_display_path(&run->project, stale)));
  }
}

static RunSummary *summarise(Run *run, const PlacedRun *placed) {
  const Observations *observations = placed->observations;
  Arena *arena = &run->analysis->arena;
  RunSummary *summary = ARENA_NEW(arena, RunSummary);
  *summary = (RunSummary){.v8_version = arena_string(arena, observations->v8_version),
                          .isolates = observations->isolates,
                          .seconds = observations->seconds,
                          .matches_nothing = true};
  memcpy(summary->totals, observations->totals, sizeof summary->totals);
  for (uint32_t i = 0; i < run->loaded.count; i++) summary->matches_nothing &= placed->files[i] == NONE;
  for (uint32_t i = 0; i < observations->functions.count; i++) {
    const BusyFunction *function = &observations->functions.items[i];
    vec_push(arena, &summary->functions,
             (BusyCode){placed->places[function->anchor], arena_string(arena, function->name),
                        function->share, function->shape_share});
  }
  return summary;
}

void place_observations(Run *run) {
  const Request *request = run->request;
  if (request->ignores_saved_run && !request->observations) return;
  const File *saved = request->observations ? NULL
                      : request->run_path   ? project_named_file(&run->project, request->run_path)
                                            : run->config->run;
  const Observations *observations = saved ? read_saved(run, saved) : request->observations;
  if (!observations) return;
  PlacedRun *placed = run->placed = ARENA_NEW(run->arena, PlacedRun);
  *placed =
      (PlacedRun){observations, saved != NULL, ARENA_ARRAY(run->arena, Place, observations->anchors.count),
                  .files = ARENA_ARRAY(run->arena, uint32_t, run->loaded.count)};
  const File *folder = find_folder(run, observations, saved);
  bool *counts = place_anchors(run, placed, folder);
  RunSummary *summary = summarise(run, placed);
  list_stale(run, placed, folder, counts, summary);
  if (saved) summary->path = arena_string(&run->analysis->arena, project_display_path(&run->project, saved));
  run->analysis->run = summary;

  Text text = saved_run_write(run->arena, observations);
  digest_add_bytes(&placed->digest, text.bytes, text.length);
  digest_add_string(&placed->digest, saved ? project_display_path(&run->project, folder) : NULL);
}
