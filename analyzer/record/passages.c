// The code through which objects pass.
#include "base/hash.h"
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
