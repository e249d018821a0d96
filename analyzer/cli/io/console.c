#include "cli/io/console.h"

#include <time.h>

#include "os/terminal.h"
#include "project/settings/nearest.h"
#include "report/escape.h"

// Code frames are unreadable in fewer cells, so a narrower terminal wraps them.
enum { MIN_PAGE_WIDTH = 60 };

static const double first_draw_seconds = 0.5, redraw_seconds = 0.1;

static void say(const char *prefix, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
static void say(const char *prefix, const char *format, va_list arguments) {
  Arena arena = {0};
  fprintf(stderr, "shapelint: %s%s\n", prefix, printable(&arena, arena_vformat(&arena, format, arguments)));
  arena_free(&arena);
}

void remark(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say("", format, arguments);
  va_end(arguments);
}

bool complain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say("error: ", format, arguments);
  va_end(arguments);
  return false;
}

const char *likely_meant(const char *given, const Strings *valid) {
  size_t length = strlen(given + strspn(given, "-"));
  for (uint32_t i = 0; i < valid->count && length >= MIN_NAME_PART; i++) {
    if (strstr(valid->items[i], given + strspn(given, "-"))) return valid->items[i];
  }
  const char *nearest = nearest_name(given, valid->items, valid->count);
  enum { LETTERS_PER_TYPO = 3 }; // With more edits than that, it is another word.
  return edit_distance(text_of(given), text_of(nearest)) <= (length + 1) / LETTERS_PER_TYPO ? nearest : NULL;
}

bool complain_of_unknown(Arena *arena, const char *noun, const char *given, const Strings *valid) {
  const char *meant = likely_meant(given, valid);
  if (meant) return complain("unknown %s `%s`; did you mean `%s`?", noun, given, meant);
  // These two lists are too long for a message.
  const char *lister = strcmp(noun, "option") == 0 ? "--help" : strcmp(noun, "rule") == 0 ? "rule" : NULL;
  if (lister) return complain("unknown %s `%s`; `shapelint %s` lists them", noun, given, lister);
  Buffer list = {.arena = arena};
  for (uint32_t i = 0; i < valid->count; i++) buffer_format(&list, "%s%s", i ? ", " : "", valid->items[i]);
  return complain("unknown %s `%s`; choose from %s", noun, given, buffer_string(&list));
}

static bool is_capable_terminal(FILE *stream) {
  const char *kind = getenv("TERM");
  return terminal_is_attached(stream) && !(kind && strcmp(kind, "dumb") == 0);
}

Look console_look(const Arguments *arguments, FILE *stream) {
  const char *no_colour = getenv("NO_COLOR");
  bool suits_colour = is_capable_terminal(stream) && !(no_colour && *no_colour);
  uint32_t width = terminal_width(stream);
  if (width && width < MIN_PAGE_WIDTH) width = MIN_PAGE_WIDTH;
  return (Look){arguments->colour == COLOUR_AUTO ? suits_colour : arguments->colour == COLOUR_ALWAYS, width};
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool meter_is_due(Meter *meter) {
  if (now() < meter->next_draw) return false;
  meter->next_draw = now() + redraw_seconds;
  meter->is_drawn = true;
  return true;
}

bool meter_start(Meter *meter) {
  meter->next_draw = now() + first_draw_seconds;
  return is_capable_terminal(stderr);
}

void meter_show(Meter *meter, const char *activity, uint64_t done, uint64_t total) {
  if (meter_is_due(meter))
    fprintf(stderr, "\r%s: %u%%\033[K", activity, total ? (unsigned)(done * 100 / total) : 0);
}

static void meter_draw(void *context, Phase phase, uint32_t done, uint32_t total) {
  if (phase == PHASE_ANALYSING) {
    meter_show(context, "Analysing", done, total);
  } else if (meter_is_due(context)) {
    fprintf(stderr,
            phase == PHASE_READING ? "\rReading: %u of %u files\033[K"
                                   : "\rSettling a doubt: %u of at most %u samples (see --samples)\033[K",
            done, total);
  }
}

void meter_attach(Meter *meter, Request *request) {
  if (!meter_start(meter)) return;
  request->progress = meter_draw;
  request->progress_context = meter;
}

void meter_clear(Meter *meter) {
  if (meter->is_drawn) fputs("\r\033[K", stderr);
  meter->is_drawn = false;
}
