#include "project/files/source.h"

#include "os/path.h"

// Binary data shows within the first page. People seldom write lines this long, and a small minified file is
// cheap to analyse anyway.
enum { SNIFFED_BYTES = 4096, LONG_LINE = 1000, MIN_MINIFIED_SIZE = 2048 };

Language language_of(const char *path) {
  Text extension = text_of(path_extension(path));
  if (name_is_among(extension, ".js .mjs .cjs .jsx")) return LANGUAGE_JAVASCRIPT;
  if (name_is_among(extension, ".ts .mts .cts")) return LANGUAGE_TYPESCRIPT;
  if (text_is(extension, ".tsx")) return LANGUAGE_TSX;
  if (name_is_among(extension, ".vue .svelte")) return LANGUAGE_COMPONENT;
  return text_is(extension, ".json") ? LANGUAGE_JSON : LANGUAGE_OTHER;
}

bool path_is_declaration(const char *path) {
  return ends_with(path, ".d.ts") || ends_with(path, ".d.mts") || ends_with(path, ".d.cts");
}

bool path_is_test(const char *path) {
  static const char *const marks[] = {".test.", ".test-d.",  ".spec.", ".e2e.", ".e2e-spec.",
                                      ".cy.",   ".stories.", "_test.", "_spec."};
  for (size_t i = 0; i < COUNT_OF(marks); i++) {
    if (strstr(path_base(path), marks[i])) return true;
  }
  return path_passes_through(path, "test tests spec e2e cypress __tests__ __mocks__ __fixtures__");
}

static bool has_prefix(Text text, const char *prefix) {
  return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

Text text_without_bom(Text text) {
  return has_prefix(text, "\xEF\xBB\xBF") ? (Text){text.bytes + 3, text.length - 3} : text;
}

const char *text_refusal(Text text) {
  if (has_prefix(text, "\xFF\xFE") || has_prefix(text, "\xFE\xFF")) return "UTF-16 text: save it as UTF-8";
  uint32_t length = text.length < SNIFFED_BYTES ? text.length : SNIFFED_BYTES, controls = 0;
  for (uint32_t i = 0; i < length; i++) {
    uint8_t byte = (uint8_t)text.bytes[i];
    controls += byte < '\t' || (byte > '\r' && byte < ' ' && byte != '\x1B');
  }
  // A tenth of random bytes are such controls, and half the bytes of UTF-16. A few may be stray ones in text.
  enum { UTF16_BYTES_PER_CONTROL = 4, BINARY_BYTES_PER_CONTROL = 16, MIN_BINARY_CONTROLS = 16 };
  bool is_binary = controls > length / UTF16_BYTES_PER_CONTROL ||
                   (controls >= MIN_BINARY_CONTROLS && controls > length / BINARY_BYTES_PER_CONTROL);
  return is_binary ? "binary data or UTF-16, not UTF-8 text" : NULL;
}

// Long lines of data, such as a table of numbers or an embedded image, have few brackets.
static bool is_minified_line(const char *line, uint32_t length) {
  uint32_t spaces = 0, punctuation = 0;
  for (uint32_t i = 0; i < length; i++) {
    spaces += line[i] == ' ';
    punctuation += line[i] == '(' || line[i] == ';';
  }
  // Formatted code has more spaces than this, and data has less punctuation.
  enum { BYTES_PER_SPACE = 16, BYTES_PER_PUNCTUATION = 64 };
  return spaces < length / BYTES_PER_SPACE && punctuation > length / BYTES_PER_PUNCTUATION;
}

bool text_is_minified(Text text) {
  if (text.length < MIN_MINIFIED_SIZE) return false;
  uint32_t minified = 0;
  for (uint32_t start = 0, end; start < text.length; start = end + 1) {
    for (end = start; end < text.length && text.bytes[end] != '\n' && text.bytes[end] != '\r';) end++;
    if (end - start >= LONG_LINE && is_minified_line(text.bytes + start, end - start))
      minified += end - start;
  }
  return minified > text.length / 2;
}
