#include "engine/output/sources.h"

static const char *trial_text(Arena *arena, const Run *run, const Trial *trial) {
  const Module *module = run->loaded.items[trial->place.file];
  if (trial->place.span.end == 0) return arena_format(arena, "`%s`", module->path);
  return arena_format(arena, "`%s:%u`", module->path,
                      line_index_position(&module->lines, trial->place.span.start).line);
}

static bool has_examples(const Facts *facts) {
  for (uint32_t i = 0; i < facts->trials.count; i++) {
    if (facts->trials.items[i].is_example) return true;
  }
  return false;
}

static const char *witness_text(Arena *arena, const Run *run, const Facts *facts, Witness witness,
                                const char *trials) {
  if (witness.rank == RANK_SYNTHETIC) return "from made-up calls";
  if (witness.rank == RANK_MEASURED) return "seen in a real run";
  if (witness.rank == RANK_STARTUP) return "seen when the program starts";
  if (!witness.trial) return "seen when the program and its clients run";
  const Trial *trial = &facts->trials.items[witness.trial - 1];
  const char *place = trial_text(arena, run, trial);
  if (witness.tests > 1)
    return arena_format(arena, "seen in %u %s, such as %s", witness.tests, trials, place);
  return arena_format(arena, witness.tests && !trial->is_example ? "seen in the test %s" : "seen in %s",
                      place);
}

void describe_sources(const Run *run, const Facts *facts, Findings *findings) {
  const char *trials = has_examples(facts) ? "tests or examples" : "tests";
  for (Finding *finding = findings->items; finding < findings->items + findings->count; finding++) {
    if (finding->witness.is_known)
      finding->evidence = witness_text(findings->arena, run, facts, finding->witness, trials);
  }
}
