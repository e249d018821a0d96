#include "observe/sourcemap/url.h"

#include <ctype.h>

#include "os/disk.h"

// 0 if there is none. One letter is a Windows drive.
static size_t scheme_length(const char *url) {
  size_t length = strspn(url, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+.-");
  return length > 1 && url[length] == ':' ? length + 1 : 0;
}

const char *url_decode(Arena *arena, const char *text) {
  Buffer decoded = {.arena = arena};
  for (; *text; text++) {
    if (*text == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2])) {
      buffer_add_char(&decoded, (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16));
      text += 2;
    } else {
      buffer_add_char(&decoded, *text);
    }
  }
  return buffer_string(&decoded);
}

const char *url_any_path(Arena *arena, const char *url) {
  const char *rest = url + scheme_length(url);
  if (rest == url) return disk_portable_path(arena, url);
  if (starts_with(rest, "//")) rest += 2 + strcspn(rest + 2, "/");
  const char *path = url_decode(arena, arena_copy(arena, rest, strcspn(rest, "?#")));
  bool has_drive = path[0] == '/' && isalpha((uint8_t)path[1]) && path[2] == ':';
  return disk_portable_path(arena, path + has_drive);
}

const char *url_file_path(Arena *arena, const char *url) {
  return *url && (scheme_length(url) == 0 || starts_with(url, "file:")) ? url_any_path(arena, url) : NULL;
}

int base64_digit(char character) {
  if (character >= 'A' && character <= 'Z') return character - 'A';
  if (character >= 'a' && character <= 'z') return character - 'a' + 26;
  if (character >= '0' && character <= '9') return character - '0' + 52;
  return character == '+' ? 62 : character == '/' ? 63 : -1;
}

bool url_data(Arena *arena, const char *url, Text *data) {
  const char *comma = strchr(url, ',');
  if (!comma) return false;
  const char *payload = url_decode(arena, comma + 1);
  *data = text_of(payload);
  if (!ends_with(arena_copy(arena, url, (size_t)(comma - url)), ";base64")) return true;
  Buffer bytes = {.arena = arena};
  for (uint32_t bits = 0, count = 0; *payload && *payload != '='; payload++) {
    if (base64_digit(*payload) < 0) return false;
    bits = (bits << 6 | (uint32_t)base64_digit(*payload)) & 0xFFFF;
    count += 6;
    if (count >= 8) buffer_add_char(&bytes, (char)(bits >> (count -= 8)));
  }
  *data = (Text){buffer_string(&bytes), bytes.count};
  return true;
}
