// The URLs by which V8 and source maps name files.
#pragma once
#include "base/text.h"

// The path of a `file:` URL, or a plain path with `/`. NULL for any other scheme, such as `node:`.
const char *url_file_path(Arena *arena, const char *url);
// The path in a URL of any scheme, without its host: `/src/a.js` of `webpack://app/src/a.js`.
const char *url_any_path(Arena *arena, const char *url);
const char *url_decode(Arena *arena, const char *text);
// False if a `data:` URL is malformed.
bool url_data(Arena *arena, const char *url, Text *data);

// The value of a Base64 digit, or -1.
int base64_digit(char character);
