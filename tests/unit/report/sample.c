#include "sample.h"

#include "os/path.h"

int sample_set_up(void **state) {
  Sample *sample = *state = calloc(1, sizeof(Sample));
  if (!sample) return -1;
  sample->analysis.target = DEFAULT_TARGET;
  sample->report = (Report){.analysis = &sample->analysis, .directory = "/repo", .root = "/repo"};
  return 0;
}

int sample_tear_down(void **state) {
  Sample *sample = *state;
  cJSON_Delete(sample->json);
  arena_free(&sample->analysis.arena);
  free(sample);
  return 0;
}

uint32_t sample_file(Sample *sample, const char *path, const char *text) {
  Arena *arena = &sample->analysis.arena;
  SourceFile file = {.path = path,
                     .real_path = path_join(arena, sample->report.directory, path),
                     .text = text_of(text),
                     .lines = line_index_build(arena, text_of(text)),
                     .is_reported = true};
  vec_push(arena, &sample->analysis.files, file);
  return sample->analysis.statistics.reported_files++;
}

Place sample_place(const Sample *sample, uint32_t file, const char *code) {
  const char *text = sample->analysis.files.items[file].text.bytes, *found = strstr(text, code);
  assert_non_null(found);
  uint32_t start = (uint32_t)(found - text);
  return (Place){file, {start, start + (uint32_t)strlen(code)}};
}

Finding *sample_finding(Sample *sample, Place place) {
  Finding finding = {.rule = "late-field",
                     .level = LEVEL_WARNING,
                     .place = place,
                     .message = "message",
                     .function = "f",
                     .subject = "x",
                     .confidence = 1};
  vec_push(&sample->analysis.arena, &sample->analysis.findings, finding);
  return vec_last(&sample->analysis.findings);
}

void sample_relate(Sample *sample, Finding *finding, RelatedKind kind, Place place, const char *message) {
  vec_push(&sample->analysis.arena, &finding->related,
           (Related){.kind = kind, .place = place, .message = message});
}

void sample_shape(Sample *sample, Finding *finding, const char *root, const char *properties) {
  Arena *arena = &sample->analysis.arena;
  Shape shape = {.root = root, .creation = NOWHERE};
  while (*properties) {
    bool differs = *properties == '*';
    properties += differs;
    size_t length = strcspn(properties, " ");
    vec_push(arena, &shape.properties, (ShapeProperty){arena_copy(arena, properties, length), differs});
    properties += length + (properties[length] == ' ');
  }
  vec_push(arena, &finding->shapes, shape);
}

const char *sample_render(Sample *sample, Writer *writer) {
  char *bytes = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&bytes, &size);
  writer(&sample->report, stream);
  fclose(stream);
  const char *text = arena_copy(&sample->analysis.arena, bytes, size);
  free(bytes);
  return text;
}

const cJSON *sample_json(Sample *sample, Writer *writer) {
  cJSON_Delete(sample->json);
  sample->json = cJSON_ParseWithOpts(sample_render(sample, writer), NULL, true);
  assert_non_null(sample->json);
  return sample->json;
}

const cJSON *json_at(const cJSON *root, const char *path) {
  for (const char *rest = path; *rest;) {
    char key[64] = {0};
    size_t length = strcspn(rest, "/");
    assert_true(length < sizeof key);
    memcpy(key, rest, length);
    rest += length + (rest[length] == '/');
    root = cJSON_IsArray(root) ? cJSON_GetArrayItem(root, (int)strtol(key, NULL, 10))
                               : cJSON_GetObjectItemCaseSensitive(root, key);
  }
  if (!root) fail_msg("no %s", path);
  return root;
}

void assert_contains(const char *text, const char *part) {
  if (!strstr(text, part)) fail_msg("expected\n%s\nin\n%s", part, text);
}
