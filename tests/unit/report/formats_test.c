#include "report/formats/line_hash.h"
#include "sample.h"

static Finding *one_finding(Sample *sample, const char *path, const char *message) {
  Finding *finding =
      sample_finding(sample, sample_place(sample, sample_file(sample, path, "/*😀*/o.x = 1;\n"), "o.x"));
  finding->message = message;
  return finding;
}

static void json_is_valid_utf8_and_safe_on_a_terminal(void **state) {
  Sample *sample = *state;
  one_finding(sample, "a\xFF.js", "é \xED\xA0\x80 \x7F \xC2\x9B \xE2\x80\x8F \xF3\xA0\x80\x81 \033");
  const char *text = sample_render(sample, json_write_findings);
  assert_contains(text, "\"message\":\"é \\ufffd \\u007f \\u009b \\u200f \\udb40\\udc01 \\u001b\"");
  assert_contains(text, "\"file\":\"a\\ufffd.js\",\"line\":1,\"column\":7,\"endLine\":1,\"endColumn\":10");
  assert_int_equal(cJSON_GetArraySize(json_at(sample_json(sample, json_write_findings), "findings")), 1);
}

static void line_hashes_match_githubs(void **state) {
  Arena *arena = &((Sample *)*state)->analysis.arena;
  assert_string_equal(line_hash_text(arena, line_hashes(arena, text_of(""))[0]), "c129715d7a2bc9a3:1");
  assert_string_equal(line_hash_text(arena, line_hashes(arena, text_of("o.x = 1;\n"))[0]),
                      "e0ca497049832c37:1");
  assert_string_equal(line_hash_text(arena, line_hashes(arena, text_of("\to.x=1;\r\n"))[0]),
                      "e0ca497049832c37:1");
  Buffer repeated = {.arena = arena};
  for (int i = 0; i < 100; i++) buffer_add_string(&repeated, "f();\n");
  assert_int_equal(line_hashes(arena, text_of(buffer_string(&repeated)))[2].occurrence, 3);
}

static void sarif_messages_hold_only_their_own_links(void **state) {
  Sample *sample = *state;
  Finding *finding = one_finding(sample, "[id].js", "`{0}` and `[a](1)`");
  sample_relate(sample, finding, RELATED_ACCESS, finding->place, "read");
  assert_string_equal(json_at(sample_json(sample, sarif_write), "runs/0/results/0/message/text")->valuestring,
                      "`{{0}}` and `[a] (1)`.\nSlowed at [\\[id\\].js:1](1).");
}

static void sarif_names_a_file_outside_the_repository_in_full(void **state) {
  Sample *sample = *state;
  one_finding(sample, "../other dir/a.js", "message");
  const cJSON *location = json_at(sample_json(sample, sarif_write), "runs/0/results/0/locations/0");
  assert_string_equal(json_at(location, "physicalLocation/artifactLocation/uri")->valuestring,
                      "file:///other%20dir/a.js");
}

static void sarif_keeps_the_worst_within_githubs_limit(void **state) {
  Sample *sample = *state;
  Place place = one_finding(sample, "a.js", "least")->place;
  for (int i = 1; i <= 5001; i++) sample_finding(sample, place)->weight = i;
  vec_last(&sample->analysis.findings)->message = "worst";
  const cJSON *run = json_at(sample_json(sample, sarif_write), "runs/0");
  assert_int_equal(cJSON_GetArraySize(json_at(run, "results")), 5000);
  assert_string_equal(json_at(run, "results/0/message/text")->valuestring, "Worst.");
  assert_string_equal(json_at(run, "results/4999/message/text")->valuestring, "Message.");
  assert_string_equal(json_at(run, "invocations/0/toolExecutionNotifications/0/message/text")->valuestring,
                      "Kept the worst 5,000 findings and left out 2.");
}

static void annotations_stay_one_command(void **state) {
  Sample *sample = *state;
  sample->report.directory = "/repo/app";
  one_finding(sample, "a,b:c%.js", "100%0A\n::error::x")->help = "mend it";
  assert_string_equal(sample_render(sample, github_write),
                      "::warning file=app/a%2Cb%3Ac%25.js,line=1,endLine=1,col=7,endColumn=10,"
                      "title=shapelint (late-field)::100%250A\\x0A::error::x.%0AMend it.\n");
}

static void an_annotation_of_several_lines_has_no_columns(void **state) {
  Sample *sample = *state;
  sample_finding(sample, sample_place(sample, sample_file(sample, "a.js", "{\n}"), "{\n}"));
  assert_contains(sample_render(sample, github_write), "line=1,endLine=2,title=");
}

static void gitlab_fingerprints_are_unique(void **state) {
  Sample *sample = *state;
  sample_finding(sample, one_finding(sample, "a.js", "message")->place);
  const cJSON *issues = sample_json(sample, gitlab_write);
  assert_string_not_equal(json_at(issues, "0/fingerprint")->valuestring,
                          json_at(issues, "1/fingerprint")->valuestring);
}

static void markdown_keeps_names_as_text(void **state) {
  Sample *sample = *state;
  one_finding(sample, "`<b>.js", "`a_b` and `x`<img>` [a](b) ``<i>`")->help = "```";
  const char *text = sample_render(sample, markdown_write);
  assert_contains(text, "at \\`\\<b\\>.js:1:7: `a_b` and `x`\\<img\\>\\` \\[a\\](b) \\``<i>`\n");
  assert_contains(text, "\n   = help: ```\n```\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SAMPLE_TEST(json_is_valid_utf8_and_safe_on_a_terminal),
      SAMPLE_TEST(line_hashes_match_githubs),
      SAMPLE_TEST(sarif_messages_hold_only_their_own_links),
      SAMPLE_TEST(sarif_names_a_file_outside_the_repository_in_full),
      SAMPLE_TEST(sarif_keeps_the_worst_within_githubs_limit),
      SAMPLE_TEST(annotations_stay_one_command),
      SAMPLE_TEST(an_annotation_of_several_lines_has_no_columns),
      SAMPLE_TEST(gitlab_fingerprints_are_unique),
      SAMPLE_TEST(markdown_keeps_names_as_text),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
