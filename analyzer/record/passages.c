// The code through which objects pass.
#include "record/state.h"

void record_passage(Recorder *recorder, uint32_t step, uint32_t site, uint32_t instruction) {
  Facts *facts = recorder->facts;
  uint32_t *id =
      table_slot(recorder->arena, &recorder->passages, hash_mix(table_pair(step, site), instruction));
  if (*id != NONE) return;
  *id = facts->passages.count;
  Location location = recorder->locate(recorder->context, instruction);
  vec_push(&facts->arena, &facts->passages, (Passage){step, site, location.function, location.place});
}

// A log does not say at which instruction it was, so its place stands for that.
void merge_passage(Recorder *recorder, Passage passage) {
  Facts *facts = recorder->facts;
  uint64_t place = hash_mix(passage.function, table_pair(passage.place.span.start, passage.place.span.end));
  uint32_t *id = table_slot(recorder->arena, &recorder->passages,
                            hash_mix(table_pair(passage.step, passage.site), place));
  if (*id != NONE) return;
  *id = facts->passages.count;
  vec_push(&facts->arena, &facts->passages, passage);
}
