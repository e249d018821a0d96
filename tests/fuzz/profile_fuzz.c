// A CPU profile.
#include "fuzz.h"
#include "observe/profile/cpuprofile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  ProfileNodes nodes = {0};
  const char *error =
      cpuprofile_parse(&arena, (Text){arena_copy(&arena, data, size), (uint32_t)size}, &nodes);
  for (uint32_t i = 0; !error && i < nodes.count; i++) {
    if (!(nodes.items[i].share >= 0 && nodes.items[i].share <= 1)) abort();
  }
  arena_free(&arena);
  return 0;
}
