#include "report/escape.h"
#include "sample.h"

static const char *render(Sample *sample) { return sample_render(sample, text_write_findings); }

static const char *render_mark(Sample *sample, const char *source, const char *code) {
  sample_finding(sample, sample_place(sample, sample_file(sample, "a.js", source), code))->label = "here";
  return render(sample);
}

static void a_finding_shows_cause_access_shapes_and_cure(void **state) {
  Sample *sample = *state;
  uint32_t mail = sample_file(sample, "src/mail.js", "send(user.name, user.age);\nlog(user.id);\n");
  uint32_t user =
      sample_file(sample, "src/user.js", "const user = { id, name };\n\nif (mail) user.mail = mail;\n");
  Finding *finding = sample_finding(sample, sample_place(sample, user, "user.mail"));
  finding->label = "added here";
  finding->cost = "5 accesses";
  finding->help = "always set it";
  finding->access_count = 5;
  sample_relate(sample, finding, RELATED_ACCESS, sample_place(sample, mail, "name"), "2 shapes");
  sample_relate(sample, finding, RELATED_ACCESS, sample_place(sample, mail, "age"), "2 shapes");
  sample_relate(sample, finding, RELATED_ACCESS, sample_place(sample, mail, "id"), "2 shapes");
  sample_relate(sample, finding, RELATED_CREATION, sample_place(sample, user, "{ id, name }"), "made here");
  sample_shape(sample, finding, "literal", "id name");
  sample_shape(sample, finding, "literal", "id name *mail");
  sample->analysis.statistics.functions = 2000;
  sample->analysis.statistics.reached_functions = 1999;
  assert_string_equal(render(sample), "warning[late-field]: message\n"
                                      "  --> src/user.js:3:11\n"
                                      "   |\n"
                                      " 1 | const user = { id, name };\n"
                                      "   |              ------------ made here\n"
                                      " 2 |\n"
                                      " 3 | if (mail) user.mail = mail;\n"
                                      "   |           ^^^^^^^^^ added here\n"
                                      "   |\n"
                                      "  --> src/mail.js:1:11\n"
                                      "   |\n"
                                      " 1 | send(user.name, user.age);\n"
                                      "   |           ---- 2 shapes\n"
                                      "   |\n"
                                      "   | 2 shapes (* marks what differs):\n"
                                      "   |   literal   literal\n"
                                      "   |     id        id\n"
                                      "   |     name      name\n"
                                      "   |             * mail\n"
                                      "   |\n"
                                      "   = also slows: src/mail.js:2:10 and 3 more\n"
                                      "   = cost: 5 accesses\n"
                                      "   = help: always set it\n"
                                      "\n"
                                      "Found 1 warning in 2 files.\n"
                                      "Modelled node24; reached 99% of 2,000 functions.\n"
                                      "To learn more, run `shapelint rule late-field`.\n");
}

static void marks_line_up_after_tabs_and_wide_characters(void **state) {
  assert_contains(render_mark(*state, "\xEF\xBB\xBF\tf('日本é');\to.x = 1;\r\n", "o.x"),
                  " 1 |     f('日本é');    o.x = 1;\n"
                  "   |                    ^^^ here\n");
}

static void deep_indentation_is_dropped(void **state) {
  assert_contains(render_mark(*state, "                o.x = 1;", "o.x"), " 1 | o.x = 1;\n   | ^^^ here\n");
}

static void a_long_span_shows_its_ends(void **state) {
  assert_contains(
      render_mark(*state, "o = {\n  a,\n  b,\n  c,\n  d,\n  e,\n};\n", "{\n  a,\n  b,\n  c,\n  d,\n  e,\n}"),
      " 1 |   o = {\n"
      "   |  _____^\n"
      " 2 | |   a,\n"
      "...  |\n"
      " 7 | | };\n"
      "   | |_^ here\n");
}

static void a_minified_line_shows_a_window_for_each_mark(void **state) {
  Sample *sample = *state;
  Buffer source = {.arena = &sample->analysis.arena};
  for (int i = 0; i < 30000; i++)
    buffer_add_string(&source, i == 10000 ? "o.x=1;" : i == 20000 ? "o.y;" : "é();");
  uint32_t file = sample_file(sample, "a.js", buffer_string(&source));
  sample_relate(sample, sample_finding(sample, sample_place(sample, file, "o.x")), RELATED_ACCESS,
                sample_place(sample, file, "y"), "read");
  sample->report.look.width = 60;
  assert_contains(render(sample), " 1 | ...é();é();é();é();é();é();o.x=1;é();é();é();é();é(...\n"
                                  "   |                            ^^^\n"
                                  " 1 | ...);é();é();é();é();é();o.y;é();é();é();é();é();é(...\n"
                                  "   |                            - read\n");
}

static void nothing_from_a_user_drives_the_terminal(void **state) {
  Sample *sample = *state;
  uint32_t file =
      sample_file(sample, "a\033]0;\n.js",
                  "/*\033[2J\xE2\x80\xAE\xC2\x9B\xFF*/ o.x"); // NOLINT(misc-misleading-bidirectional)
  Finding *finding = sample_finding(sample, sample_place(sample, file, "o.x"));
  finding->message = finding->label = finding->help = "`\033[1m\r`";
  sample_shape(sample, finding, "\a", "*\b");
  const char *text = render(sample);
  assert_contains(text, "--> a\\x1B]0;\\x0A.js:1:13\n");
  assert_contains(
      text,
      " 1 | /*\\x1B[2J\\u202E\\x9B\xEF\xBF\xBD*/ o.x\n   |                        ^^^ `\\x1B[1m\\x0D`\n");
  assert_null(strpbrk(text, "\033\r\a\b\xFF"));
}

// Any marks on any bytes give printable text, within the page.
static void random_frames_are_printable(void **state) {
  static const char *const pieces[] = {"a",
                                       " ",
                                       "\t",
                                       "\n",
                                       "\r\n",
                                       "\r",
                                       "é",
                                       "日",
                                       "😀",
                                       "\033",
                                       "\x80",
                                       "\xE2",
                                       "0123456789012345678901234567890123456789"};
  Sample *sample = *state;
  uint32_t seed = 1;
#define RANDOM(limit) ((seed = seed * 1664525 + 1013904223) / 256 % (limit))
  for (int round = 0; round < 2000; round++) {
    Buffer source = {.arena = &sample->analysis.arena};
    for (uint32_t count = RANDOM(60); count > 0; count--)
      buffer_add_string(&source, pieces[RANDOM(COUNT_OF(pieces))]);
    uint32_t file = sample_file(sample, "a.js", buffer_string(&source));
    Finding *finding = NULL;
    for (RelatedKind kind = RELATED_ACCESS; kind <= RELATED_CAUSE; kind++) {
      uint32_t start = RANDOM(source.count + 1);
      Place place = {file, {start, start + RANDOM(source.count - start + 1)}};
      if (finding) sample_relate(sample, finding, kind, place, "label");
      if (!finding) finding = sample_finding(sample, place);
    }
  }
  Text text = text_of(render(sample));
  for (uint32_t offset = 0, start = 0; offset < text.length;) {
    uint32_t code_point = utf8_next(text, &offset);
    if (code_point != '\n') {
      assert_false(is_unprintable(code_point));
      continue;
    }
    assert_in_range(printable_width((Text){text.bytes + start, offset - 1 - start}), 0, MAX_PAGE_WIDTH);
    start = offset;
  }
}

static void wide_shapes_fold_around_what_differs(void **state) {
  Sample *sample = *state;
  Finding *finding = sample_finding(sample, sample_place(sample, sample_file(sample, "a.js", "o"), "o"));
  sample_shape(sample, finding, "A", "a b c d e f g h i j k l");
  sample_shape(sample, finding, "B", "a b c d e f g *x h i j k l");
  finding->shape_count = 7;
  assert_contains(render(sample), "   | 2 of 7 shapes (* marks what differs):\n"
                                  "   |   A            B\n"
                                  "   |     a            a\n"
                                  "   |     b            b\n"
                                  "   |     (4 more)     (4 more)\n"
                                  "   |     g            g\n"
                                  "   |     h          * x\n"
                                  "   |     (4 more)     (5 more)\n");
}

static void a_narrow_terminal_wraps_prose_and_drops_shapes(void **state) {
  Sample *sample = *state;
  Finding *finding = sample_finding(sample, sample_place(sample, sample_file(sample, "a.js", "o"), "o"));
  finding->message = "some words that lead up to `code with spaces` in it";
  for (int i = 0; i < 5; i++) sample_shape(sample, finding, "SomeLongClassName", "");
  sample->report.look.width = 60;
  const char *text = render(sample);
  assert_contains(text, "warning[late-field]: some words that lead up to\n    `code with spaces` in it\n");
  assert_contains(
      text,
      "2 of 5 shapes:\n   |   SomeLongClassName   SomeLongClassName\n   |     (empty)             (empty)\n");
}

static void the_worst_comes_first_and_notes_are_counted(void **state) {
  Sample *sample = *state;
  Place place = sample_place(sample, sample_file(sample, "a.js", "o"), "o");
  const struct {
    Level level;
    double weight;
    const char *message;
  } findings[] = {{LEVEL_NOTE, 99, "fourth"},
                  {LEVEL_WARNING, 1, "third"},
                  {LEVEL_WARNING, 2, "second"},
                  {LEVEL_ERROR, 0, "first"}};
  for (size_t i = 0; i < COUNT_OF(findings); i++) {
    Finding *finding = sample_finding(sample, place);
    finding->level = findings[i].level;
    finding->weight = findings[i].weight;
    finding->message = findings[i].message;
  }
  const char *text = render(sample);
  assert_null(strstr(text, "fourth"));
  assert_contains(text, "Found 1 error and 2 warnings in 1 file.\nHidden: 1 note (`--show-notes`).");
  sample->report.shows_notes = true;
  text = render(sample);
  for (size_t i = COUNT_OF(findings); i-- > 0;) {
    assert_contains(text, findings[i].message);
    text = strstr(text, findings[i].message);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SAMPLE_TEST(a_finding_shows_cause_access_shapes_and_cure),
      SAMPLE_TEST(marks_line_up_after_tabs_and_wide_characters),
      SAMPLE_TEST(deep_indentation_is_dropped),
      SAMPLE_TEST(a_long_span_shows_its_ends),
      SAMPLE_TEST(a_minified_line_shows_a_window_for_each_mark),
      SAMPLE_TEST(nothing_from_a_user_drives_the_terminal),
      SAMPLE_TEST(random_frames_are_printable),
      SAMPLE_TEST(wide_shapes_fold_around_what_differs),
      SAMPLE_TEST(a_narrow_terminal_wraps_prose_and_drops_shapes),
      SAMPLE_TEST(the_worst_comes_first_and_notes_are_counted),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
