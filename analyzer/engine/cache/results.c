// A group's results in the cache. Every run resolves imports and reads configuration, and the key hashes the
// outcome, so a new file or setting invalidates only the groups that it affects.
#include "engine/cache/facts.h"
#include "engine/cache/remedies.h"
#include "engine/input/fixtures.h"
#include "engine/observed/observed.h"
#include "engine/observed/profiled.h"
#include "os/path.h"
#include "rules/rule.h"

CODEC_KNOWS(Finding, 248);
CODEC_KNOWS(Related, 48);
CODEC_KNOWS(Shape, 48);
CODEC_KNOWS(ShapeProperty, 16);
CODEC_KNOWS(FlowStep, 24);
CODEC_KNOWS(SiteReport, 80);
CODEC_KNOWS(OperationReport, 20);
CODEC_KNOWS(MapReport, 32);
CODEC_KNOWS(Statistics, 112);

// A stored place names its file by its position in the group, since other groups' files come and go.
typedef struct {
  Codec codec;
  const Group *group;
  Table positions; // By Module.index.
} GroupCodec;

static Table positions_in(Arena *arena, const Group *group) {
  Table positions = {0};
  for (uint32_t i = 0; i < group->modules.count; i++)
    table_set(arena, &positions, group->modules.items[i]->index, i);
  return positions;
}

// All that analyse.c and review.c read of a module.
static void add_module(Digest *key, const Module *module, bool is_own, const Table *positions) {
  const bool roles[] = {is_own,           module->is_reported, module->is_test,
                        module->is_entry, module->is_public,   module->is_script,
                        module->is_named};
  digest_add_digest(key, module->key);
  digest_add_number(key, module->client);
  digest_add_string(key, module->path);
  digest_add_string(key, path_base(module->file->path));
  digest_add_bytes(key, roles, sizeof roles);
  for (uint32_t i = 0; module->imports && i < module->summary->requests.count; i++) {
    const Module *imported = module->imports[i];
    digest_add_number(key, imported != NULL); // One that was found may still be left out of the group.
    digest_add_number(key, imported ? table_get(positions, imported->index) : NONE);
  }
  if (!is_own) return;
  digest_add_number(key, module_is_named_alone(module));
  digest_add_number(key, config_covers(module->config, &module->config->hot, module->shown));
  for (uint32_t i = 0; i < rule_count(); i++)
    digest_add_number(key, config_setting(module->config, module->shown, rule_at(i)->id));
}

static Digest key_of(const Run *run, const Group *group, const Table *positions) {
  const Request *request = run->request;
  Digest key = cache_key(request->wants_sites ? "findings and sites" : "findings");
  digest_add_number(&key, group->target);
  digest_add_number(&key, request->seed);
  digest_add_number(&key, request->most_samples);
  digest_add_number(&key, request->level_count);
  for (uint32_t i = 0; i < request->level_count; i++) {
    digest_add_string(&key, request->levels[i].rule);
    digest_add_number(&key, request->levels[i].level);
  }
  for (uint32_t i = 0; i < group->modules.count; i++)
    add_module(&key, group->modules.items[i], group_owns(run, group, group->modules.items[i]), positions);
  digest_add_string(&key, group->skipped_caller ? group->skipped_caller : "");
  digest_add_string(&key, group->fixtures->directory);
  for (uint32_t i = 0; i < group->modules.count; i++)
    digest_add_string(&key, path_within(group->fixtures->root->path, group->modules.items[i]->file->path));
  if (run->placed && !run->analysis->run->matches_nothing) digest_add_digest(&key, run->placed->digest);
  if (run->analysis->profiled_files) digest_timings(&key, run, group);
  return key;
}

// Facts are kept as they are, with the files' numbers in them.
static Digest facts_key_of(const Group *group) {
  Digest key = group->key;
  for (uint32_t i = 0; i < group->modules.count; i++) digest_add_number(&key, group->modules.items[i]->index);
  return key;
}

static void code_place(Codec *codec, Place *place) {
  const GroupCodec *whole = (const GroupCodec *)codec;
  uint32_t position = table_get(&whole->positions, place->file);
  codec_value(codec, &position, sizeof position);
  if (codec_is_reading(codec))
    place->file = position == NONE ? NONE : whole->group->modules.items[position]->index;
}

static void code_related(Codec *codec, Related *related) {
  code_place(codec, &related->place);
  codec_string(codec, &related->message);
  codec_string(codec, &related->function);
  codec_string(codec, &related->subject);
}

static void code_property(Codec *codec, ShapeProperty *property) { codec_string(codec, &property->name); }

static void code_shape(Codec *codec, Shape *shape) {
  codec_string(codec, &shape->root);
  codec_string(codec, &shape->detail);
  code_place(codec, &shape->creation);
  CODEC_EACH(codec, &shape->properties, code_property);
}

static void code_flow_step(Codec *codec, FlowStep *step) {
  code_place(codec, &step->place);
  codec_string(codec, &step->message);
}

static void code_finding(Codec *codec, Finding *finding) {
  const char **texts[] = {&finding->rule,     &finding->message,  &finding->label,   &finding->cost,
                          &finding->help,     &finding->function, &finding->subject, &finding->measured,
                          &finding->observed, &finding->evidence};
  for (size_t i = 0; i < COUNT_OF(texts); i++) codec_string(codec, texts[i]);
  code_place(codec, &finding->place);
  CODEC_EACH(codec, &finding->related, code_related);
  CODEC_EACH(codec, &finding->shapes, code_shape);
  CODEC_EACH(codec, &finding->flow, code_flow_step);
  code_remedy(codec, &finding->remedy, code_place);
}

static void code_site(Codec *codec, SiteReport *site) {
  code_place(codec, &site->place);
  codec_string(codec, &site->property);
  codec_string(codec, &site->function);
  CODEC_ITEMS(codec, &site->maps);
}

static void code_operation(Codec *codec, OperationReport *operation) { code_place(codec, &operation->place); }

static void code_map(Codec *codec, MapReport *map) {
  codec_string(codec, &map->root);
  CODEC_EACH(codec, &map->properties, codec_string);
}

static void code_results(Codec *codec, Group *group) {
  CODEC_EACH(codec, &group->findings, code_finding);
  CODEC_EACH(codec, &group->sites, code_site);
  CODEC_EACH(codec, &group->operations, code_operation);
  CODEC_EACH(codec, &group->maps, code_map);
  codec_value(codec, &group->statistics, sizeof group->statistics);
  CODEC_EACH(codec, &group->statistics.limits, code_limit);
}

// Which files a group reads is known only by running it. But its key decides the first, and each answer the
// next, so the store keeps under each such key the read that follows, and the results under the last.
static Digest next_read_key(Digest key) {
  digest_add_string(&key, "next read");
  return key;
}

static void code_read(Codec *codec, FixtureRead *read) {
  codec_value(codec, &read->wants_contents, sizeof read->wants_contents);
  codec_string(codec, &read->path);
}

static void repeat_reads(Run *run, Group *group) {
  group->fixtures->first_key = group->key;
  for (Text stored; (stored = store_find(&run->cache->store, next_read_key(group->key))).bytes;) {
    FixtureRead read = {0};
    Codec reader = codec_reader(run->arena, stored);
    code_read(&reader, &read);
    read.answer = fixtures_answer(group, read.path, read.wants_contents);
    vec_push(run->arena, &group->fixtures->reads, read);
    digest_add_digest(&group->key, read.answer);
  }
}

static void keep_reads(Run *run, Group *group, Arena *scratch) {
  group->key = group->fixtures->first_key;
  for (uint32_t i = 0; i < group->fixtures->reads.count; i++) {
    Codec writer = codec_writer(scratch);
    code_read(&writer, &group->fixtures->reads.items[i]);
    store_keep(&run->cache->store, next_read_key(group->key), codec_result(&writer));
    digest_add_digest(&group->key, group->fixtures->reads.items[i].answer);
  }
}

// A group with a doubt has one answer with further samples, and another without.
static Digest key_with_doubt(Digest key, bool lacks_samples) {
  digest_add_string(&key, lacks_samples ? "one sample" : "further samples");
  return key;
}

static bool restore_under_key(Run *run, Group *group) {
  Text stored = store_find(&run->cache->store, group->key);
  if (!stored.bytes) return false;
  if (run->request->keeps_facts) {
    const CachedFile *home = group_home(run, group)->cached;
    if (!home->facts || !digest_equal(home->facts_key, facts_key_of(group))) return false;
    group->facts = shared_facts_hold(home->facts);
  }
  GroupCodec reader = {codec_reader(&run->analysis->arena, stored), group, {0}};
  code_results(&reader.codec, group);
  run->analysis->statistics.cached_groups++;
  return true;
}

void restore_results(Run *run, Group *group) {
  Table positions = positions_in(run->arena, group);
  group->key = key_of(run, group, &positions);
  repeat_reads(run, group);
  group->is_done = restore_under_key(run, group);
  Digest plain = group->key;
  if (!group->is_done && run->request->further_samples != SAMPLES_NEVER) {
    group->key = key_with_doubt(plain, false);
    group->is_done = restore_under_key(run, group);
  }
  if (!group->is_done && run->request->further_samples != SAMPLES_AS_NEEDED) {
    group->key = key_with_doubt(plain, true);
    group->is_done = group->lacks_samples = restore_under_key(run, group);
  }
}

void keep_results(Run *run, Group *group) {
  Arena scratch = {0};
  keep_reads(run, group, &scratch);
  if (group->lacks_samples || group->statistics.further_samples)
    group->key = key_with_doubt(group->key, group->lacks_samples);
  GroupCodec writer = {codec_writer(&scratch), group, positions_in(&scratch, group)};
  if (!store_find(&run->cache->store, group->key).bytes) code_results(&writer.codec, group);
  store_keep(&run->cache->store, group->key, codec_result(&writer.codec));
  run->cache->store.is_dirty |= group->has_run; // Its facts may be news, even if its results are not.
  arena_free(&scratch);
  if (!group->facts) return;
  CachedFile *home = group_home(run, group)->cached;
  shared_facts_release(home->facts);
  home->facts = shared_facts_hold(group->facts);
  home->facts_key = facts_key_of(group);
  home->facts_run = run->cache->store.run;
}
