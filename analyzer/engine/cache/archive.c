#include "engine/cache/archive.h"

#include "engine/cache/facts.h"
#include "engine/input/fixtures.h"
#include "engine/output/sites.h"

CODEC_KNOWS(Program, 120);
CODEC_KNOWS(Unit, 88);

// About a fiftieth of a second. A project may have thousands of smaller groups.
enum { LEAST_KEPT_INSTRUCTIONS = 2000000 };

struct Archive {
  Run *run;
  const Group *group;
  Placing placing;
  Digest key; // Of all that the interpreter is given, but for what it asks for as it runs.
};

// The facts follow, after the fixtures and the quotes that they depend on.
typedef struct {
  Digest checksum; // Of all that follows it.
  Digest key;
} Head;

// The text of a function, which the program has read.
typedef struct {
  Place stored;
  Digest text;
} Quote;

// The key.

static void add_unit(Archive *archive, const Unit *unit, const IrLayout *layout) {
  Digest *key = &archive->key;
  const uint32_t roles[] = {
      unit->ir != NULL,        unit->is_reported,
      unit->is_test,           unit->client,
      unit->is_linked_by_node, unit->is_entry,
      unit->is_public,         unit->is_component,
      unit->is_example,        group_reports_on(archive->run, archive->group, (Place){.file = unit->file})};
  uint32_t requests = unit->ir ? unit->ir->requests.count : 0;
  digest_add_bytes(key, roles, sizeof roles);
  digest_add_string(key, unit->path);
  digest_add_digest(key, layout->digest);
  digest_add_bytes(key, unit->json.bytes, unit->json.length);
  digest_add_bytes(key, unit->imports, requests * sizeof *unit->imports);
  digest_add_bytes(key, unit->is_unresolved, requests * sizeof *unit->is_unresolved);
}

static int compare_files(const void *left, const void *right) {
  return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

// Places in different files compare by the files' numbers.
static void add_file_order(Arena *arena, Archive *archive) {
  const Program *program = archive->placing.program;
  IdVec files = {0};
  for (uint32_t i = 0; i < program->unit_count; i++) vec_push(arena, &files, program->units[i].file);
  vec_sort(&files, compare_files);
  for (uint32_t i = 0; i < files.count; i++)
    digest_add_number(&archive->key, table_get(&archive->placing.positions, files.items[i]));
}

Archive *archive_open(Arena *arena, Run *run, const Group *group, const Program *program) {
  if (!run->request->cache || run_is_cancelled(run)) return NULL;
  IrLayout *layouts = ARENA_ARRAY(arena, IrLayout, program->unit_count);
  Archive *archive = ARENA_NEW(arena, Archive);
  *archive = (Archive){run, group, {.program = program, .layouts = layouts}, cache_key("facts")};
  digest_add_number(&archive->key, table_pair(program->target, program->seed));
  digest_add_string(&archive->key, program->fixtures.directory);
  for (uint32_t i = 0; i < program->unit_count; i++) {
    const Unit *unit = &program->units[i];
    layouts[i] = ir_layout(arena, unit->ir ? unit->ir : &(IrModule){0});
    table_set(arena, &archive->placing.positions, unit->file, i);
    add_unit(archive, unit, &layouts[i]);
  }
  add_file_order(arena, archive);
  return archive;
}

static Digest key_of(const Archive *archive, Stage stage) {
  Digest key = archive->key;
  digest_add_number(&key, stage == STAGE_MEAN ? run_most_samples(archive->run) : 0);
  return key;
}

static Digest checksum_of(Text record) {
  Digest checksum = {0};
  digest_add_bytes(&checksum, record.bytes + sizeof checksum, record.length - sizeof checksum);
  return checksum;
}

// What the run asked for.

static Digest text_at(const Archive *archive, Place place) {
  Text text = span_text(archive->run->loaded.items[place.file]->text, place.span);
  Digest digest = {0};
  digest_add_bytes(&digest, text.bytes, text.length);
  return digest;
}

static void code_read(Codec *codec, FixtureRead *read) { codec_string(codec, &read->path); }

static void write_inputs(Codec *codec, const Archive *archive) {
  GroupFixtures *fixtures = archive->group->fixtures;
  Vec(Quote) quotes = {0};
  for (uint32_t i = 0; i < fixtures->quotes.count; i++) {
    Place place = fixtures->quotes.items[i];
    vec_push(codec->written.arena, &quotes,
             (Quote){place_to_stored(&archive->placing, place), text_at(archive, place)});
  }
  CODEC_ITEMS(codec, &quotes);
  CODEC_EACH(codec, &fixtures->reads, code_read);
}

static bool have_same_answers(const Archive *archive, const FixtureReads *reads) {
  bool are_same = true;
  pthread_mutex_lock(&archive->run->project_lock);
  for (const FixtureRead *read = reads->items; are_same && read < reads->items + reads->count; read++)
    are_same = digest_equal(read->answer, fixtures_answer(archive->group, read->path, read->wants_contents));
  pthread_mutex_unlock(&archive->run->project_lock);
  return are_same;
}

// If all are as they were, it asks for them again, since the group's results depend on them too.
static bool repeat_inputs(Codec *codec, const Archive *archive) {
  Vec(Quote) quotes = {0};
  FixtureReads reads = {0};
  CODEC_ITEMS(codec, &quotes);
  CODEC_EACH(codec, &reads, code_read);
  for (uint32_t i = 0; i < quotes.count; i++) {
    Place place = place_from_stored(&archive->placing, quotes.items[i].stored);
    if (!digest_equal(quotes.items[i].text, text_at(archive, place))) return false;
  }
  if (!have_same_answers(archive, &reads)) return false;
  const Fixtures *fixtures = &archive->placing.program->fixtures;
  for (uint32_t i = 0; i < quotes.count; i++)
    fixtures->note_quote(fixtures->context, place_from_stored(&archive->placing, quotes.items[i].stored));
  for (uint32_t i = 0; i < reads.count; i++)
    fixtures->find(fixtures->context, reads.items[i].path, reads.items[i].wants_contents);
  return true;
}

// Records.

static Facts *read_record(Arena *scratch, const Archive *archive, Stage stage, Text record) {
  Head head;
  if (record.length < sizeof head) return NULL;
  Codec codec = codec_reader(scratch, record);
  codec_value(&codec, &head, sizeof head);
  bool is_sound =
      digest_equal(head.key, key_of(archive, stage)) && digest_equal(head.checksum, checksum_of(record));
  return is_sound && repeat_inputs(&codec, archive) ? facts_read(&codec, &archive->placing) : NULL;
}

static uint64_t name_of(const Module *home, Stage stage) { return hash_mix(hash_string(home->path), stage); }

Facts *archive_find(const Archive *archive, Stage stage) {
  if (!archive) return NULL;
  Arena scratch = {0};
  const RecordKeeper *keeper = &archive->run->cache->keeper;
  const Module *home = group_home(archive->run, archive->group);
  Text record = keeper->read ? keeper->read(keeper->context, &scratch, name_of(home, stage))
                             : home->cached->records[stage].bytes;
  Facts *facts = read_record(&scratch, archive, stage, record);
  arena_free(&scratch);
  return facts;
}

// A group has one record for each stage, so code that is only being tried must not displace that of the
// files.
static bool deserves_keeping(const Run *run, const Facts *facts) {
  const Request *request = run->request;
  return !request->is_trial && !request->is_old_revision && !run_is_cancelled(run) &&
         facts->instructions >= LEAST_KEPT_INSTRUCTIONS && arena_bytes(&facts->arena) <= MAX_EXPORT_BYTES;
}

// It takes over `arena`, in which the bytes are.
static void hold(const Archive *archive, Stage stage, Arena arena, Text bytes) {
  const RecordKeeper *keeper = &archive->run->cache->keeper;
  const Module *home = group_home(archive->run, archive->group);
  if (keeper->write) {
    keeper->write(keeper->context, name_of(home, stage), bytes);
    arena_free(&arena);
    return;
  }
  // Any of them may have been the home of a group that is no more.
  const Modules *modules = &archive->group->modules;
  for (uint32_t i = 0; i < modules->count; i++)
    if (group_owns(archive->run, archive->group, modules->items[i]))
      cache_drop_record(modules->items[i]->cached, stage);
  home->cached->records[stage] = (FactsRecord){arena, bytes};
}

void archive_keep(const Archive *archive, Stage stage, Facts *facts) {
  if (!archive || !deserves_keeping(archive->run, facts)) return;
  Arena arena = {0};
  Codec codec = codec_writer(&arena);
  Head head = {.key = key_of(archive, stage)};
  codec_value(&codec, &head, sizeof head);
  write_inputs(&codec, archive);
  facts_write(&codec, &archive->placing, facts);
  head.checksum = checksum_of(codec_result(&codec));
  memcpy(codec.written.items, &head, sizeof head);
  hold(archive, stage, arena, codec_result(&codec));
}
