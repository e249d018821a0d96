#include "lsp/protocol/inbox.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/fault.h"

// A wrong Content-Length must not exhaust memory. The largest source file fits, even fully escaped.
enum { MAX_MESSAGE_SIZE = 256 << 20, MAX_HEADER_LENGTH = 1024, ESCAPE_LENGTH = 6 };

struct Inbox {
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t changed;
  Arena arena;
  Vec(Incoming) queue;
  uint32_t taken;
  bool is_woken;

  // The reading thread's own.
  char block[65536];
  size_t start, end;
};

static bool fill(Inbox *inbox) {
  while (inbox->start == inbox->end) {
    long size = read(STDIN_FILENO, inbox->block, sizeof inbox->block);
    if (size < 0 && errno == EINTR) continue;
    if (size <= 0) return false;
    inbox->start = 0;
    inbox->end = (size_t)size;
  }
  return true;
}

// With no `bytes`, passes over them.
static bool read_bytes(Inbox *inbox, char *bytes, uint64_t size) {
  for (uint64_t done = 0; done < size;) {
    if (!fill(inbox)) return false;
    size_t part = inbox->end - inbox->start < size - done ? inbox->end - inbox->start : (size_t)(size - done);
    if (bytes) memcpy(bytes + done, inbox->block + inbox->start, part);
    inbox->start += part;
    done += part;
  }
  return true;
}

// In lower case. Of a long line it keeps the end, where a header may follow the rest of a broken message.
static bool read_line(Inbox *inbox, char line[MAX_HEADER_LENGTH]) {
  size_t length = 0;
  for (char byte; read_bytes(inbox, &byte, 1);) {
    line[length] = '\0';
    if (byte == '\n') return true;
    if (byte != '\r' && byte != '\0') line[length++] = (char)tolower((uint8_t)byte);
    if (length < MAX_HEADER_LENGTH) continue;
    length /= 2;
    memmove(line, line + length, length);
  }
  return false;
}

// Leaves `*size` negative if the headers give none.
static bool read_headers(Inbox *inbox, long long *size) {
  static const char name[] = "content-length:";
  char line[MAX_HEADER_LENGTH];
  *size = -1;
  for (bool has_begun = false; read_line(inbox, line);) {
    if (!*line && has_begun) return true;
    has_begun |= *line != '\0';
    const char *header = strstr(line, name);
    if (!header) continue;
    char *end;
    *size = strtoll(header + strlen(name), &end, 10);
    if (end == header + strlen(name)) *size = -1;
  }
  return false;
}

// The code unit of the `\uXXXX` at `text`, or NONE.
static uint32_t escaped_unit(const char *text) {
  if (text[0] != '\\' || text[1] != 'u') return NONE;
  char digits[5] = {0};
  for (int i = 0; i < 4; i++) {
    if (!isxdigit((uint8_t)text[2 + i])) return NONE;
    digits[i] = text[2 + i];
  }
  return (uint32_t)strtoul(digits, NULL, 16);
}

static bool is_surrogate(uint32_t unit, uint32_t first) { return unit >= first && unit < first + 0x400; }

// A buffer may hold a NUL or half a surrogate pair, which cJSON would cut short or refuse. What stands in for
// them is one UTF-16 unit too, so positions hold.
static void replace_odd_escapes(char *json) {
  char *out = json;
  for (const char *in = json; *in;) {
    uint32_t unit = escaped_unit(in);
    size_t kept = in[0] == '\\' && in[1] ? 2 : 1;
    if (is_surrogate(unit, 0xD800) && is_surrogate(escaped_unit(in + ESCAPE_LENGTH), 0xDC00)) {
      kept = (size_t)2 * ESCAPE_LENGTH;
    } else if (unit == 0 || is_surrogate(unit, 0xD800) || is_surrogate(unit, 0xDC00)) {
      for (const char *byte = unit ? "\xEF\xBF\xBD" : (char[]){ESCAPED_NUL, 0}; *byte; byte++) *out++ = *byte;
      in += ESCAPE_LENGTH;
      continue;
    }
    while (kept--) *out++ = *in++;
  }
  *out = '\0';
}

static Incoming read_incoming(Inbox *inbox, Arena *arena) {
  long long size;
  if (!read_headers(inbox, &size)) return (Incoming){.is_end = true};
  if (size < 0) return (Incoming){.problem = "the message has no Content-Length"};
  char *body = size <= MAX_MESSAGE_SIZE ? arena_alloc(arena, (size_t)size + 1) : NULL;
  if (!read_bytes(inbox, body, (uint64_t)size)) return (Incoming){.is_end = true};
  if (!body) return (Incoming){.problem = "the message is larger than the limit of 256 MiB"};
  replace_odd_escapes(body);
  return (Incoming){.json = cJSON_ParseWithOpts(body, NULL, true),
                    .problem = "the message is not valid JSON"};
}

bool incoming_is_exit(const Incoming *incoming) {
  const char *method = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(incoming->json, "method"));
  return method && strcmp(method, "exit") == 0;
}

static void read_until_end(void *context) {
  Inbox *inbox = context;
  fault_set_activity("reading a message from the editor");
  for (bool is_last = false; !is_last;) {
    Arena arena = {0};
    Incoming incoming = read_incoming(inbox, &arena);
    arena_free(&arena);
    is_last = incoming.is_end || incoming_is_exit(&incoming);
    pthread_mutex_lock(&inbox->lock);
    vec_push(&inbox->arena, &inbox->queue, incoming);
    pthread_cond_signal(&inbox->changed);
    pthread_mutex_unlock(&inbox->lock);
  }
}

static void *start_thread(void *inbox) {
  fault_guard_thread(read_until_end, inbox);
  return NULL;
}

Inbox *inbox_open(void) {
  Arena arena = {0};
  Inbox *inbox = ARENA_NEW(&arena, Inbox);
  inbox->arena = arena;
  pthread_mutex_init(&inbox->lock, NULL);
  pthread_cond_init(&inbox->changed, NULL);
  if (pthread_create(&inbox->thread, NULL, start_thread, inbox) != 0) {
    fputs("shapelint: cannot start a thread\n", stderr);
    _Exit(2);
  }
  return inbox;
}

void inbox_close(Inbox *inbox) {
  pthread_join(inbox->thread, NULL);
  pthread_cond_destroy(&inbox->changed);
  pthread_mutex_destroy(&inbox->lock);
  Arena arena = inbox->arena;
  arena_free(&arena);
}

bool inbox_take(Inbox *inbox, Incoming *incoming) {
  pthread_mutex_lock(&inbox->lock);
  bool has_one = inbox->taken < inbox->queue.count;
  if (has_one) *incoming = inbox->queue.items[inbox->taken++];
  if (inbox->taken == inbox->queue.count) inbox->taken = inbox->queue.count = 0;
  pthread_mutex_unlock(&inbox->lock);
  return has_one;
}

void inbox_wait(Inbox *inbox, Moment until) {
  Moment delay = until - clock_now();
  if (delay <= 0) return;
  // The wall clock is the only one that every system lets a condition wait on.
  struct timespec end;
  clock_gettime(CLOCK_REALTIME, &end);
  int64_t nanoseconds = end.tv_nsec + delay % 1000 * 1000000;
  end.tv_sec += (time_t)(delay / 1000 + nanoseconds / 1000000000);
  end.tv_nsec = (long)(nanoseconds % 1000000000);
  pthread_mutex_lock(&inbox->lock);
  while (!inbox->is_woken && inbox->queue.count == 0) {
    if (pthread_cond_timedwait(&inbox->changed, &inbox->lock, &end) != 0) break;
  }
  inbox->is_woken = false;
  pthread_mutex_unlock(&inbox->lock);
}

void inbox_wake(Inbox *inbox) {
  pthread_mutex_lock(&inbox->lock);
  inbox->is_woken = true;
  pthread_cond_signal(&inbox->changed);
  pthread_mutex_unlock(&inbox->lock);
}
