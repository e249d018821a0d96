// In a plain run, all reads of `variable.name` in one function share a cache, and so do all such stores. The
// logged run gives each its own, so one that sees few maps may still pay for another's.
#include <ctype.h>

#include "base/hash.h"
#include "measure/ledger.h"
#include "os/path.h"

static bool is_name_byte(char byte) {
  return isalnum((uint8_t)byte) || byte == '_' || byte == '$' || byte == '#' || byte & 0x80;
}

// Equal for the accesses that share a cache; 0 for one that has its own.
static uint64_t slot_of(const Measurer *measurer, const RunOperation *operation) {
  const Site *site = operation->site;
  if (!site || site->kind != SITE_NAMED) return 0;
  const char *source = measurer->analysis->files.items[site->place.file].text.bytes;
  uint32_t end = site->place.span.start;
  if (end == 0 || source[--end] != '.') return 0;
  uint32_t start = end;
  while (start > 0 && is_name_byte(source[start - 1])) start--;
  Text receiver = {source + start, end - start};
  if (start == end || (start > 0 && source[start - 1] == '.') || name_is_among(receiver, "this super"))
    return 0;
  return hash_mix(
      hash_mix(table_pair(operation->page, site->function), table_pair(site->key, site->is_store)),
      hash_bytes(receiver.bytes, receiver.length));
}

void measurer_share_caches(Measurer *measurer) {
  Arena scratch = {0};
  Table worst = {0};
  RunOperation *operations = measurer->operations.items;
  for (uint32_t i = 0; i < measurer->operations.count; i++) {
    uint64_t slot = operations[i].spot.state == CACHE_MEGAMORPHIC ? slot_of(measurer, &operations[i]) : 0;
    if (slot) table_set(&scratch, &worst, slot, i);
  }
  for (uint32_t i = 0; i < measurer->operations.count; i++) {
    uint32_t other = table_get(&worst, slot_of(measurer, &operations[i]));
    if (other != NONE && operations[i].spot.state != CACHE_MEGAMORPHIC)
      operations[i].spot = operations[other].spot;
  }
  arena_free(&scratch);
}
