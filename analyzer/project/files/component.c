#include "project/files/component.h"

#include <ctype.h>

#include "os/path.h"

// The search for the end of a tag such as `<br>` costs a pass over the file.
enum { MAX_UNCLOSED_TAGS = 32 };

typedef struct {
  Text text;
  uint32_t at;
} Cursor;

typedef struct {
  Text lang, type;
  bool closes_itself;
} Tag;

static bool at_end(const Cursor *cursor) { return cursor->at >= cursor->text.length; }

static char peek(const Cursor *cursor) { return at_end(cursor) ? '\0' : cursor->text.bytes[cursor->at]; }

static bool accept(Cursor *cursor, const char *lowercase) {
  uint32_t at = cursor->at;
  for (; *lowercase; lowercase++, at++) {
    if (at >= cursor->text.length || tolower((uint8_t)cursor->text.bytes[at]) != *lowercase) return false;
  }
  cursor->at = at;
  return true;
}

static bool accept_tag(Cursor *cursor, const char *opening) {
  Cursor after = *cursor;
  if (!accept(&after, opening) || !strchr(" \t\r\n/>", peek(&after))) return false;
  *cursor = after;
  return true;
}

static Text take_until(Cursor *cursor, const char *stops) {
  uint32_t start = cursor->at;
  while (!at_end(cursor) && !(peek(cursor) && strchr(stops, peek(cursor)))) cursor->at++;
  return (Text){cursor->text.bytes + start, cursor->at - start};
}

static void skip_spaces(Cursor *cursor) {
  while (isspace((uint8_t)peek(cursor))) cursor->at++;
}

static void skip_past(Cursor *cursor, const char *closing) {
  while (!at_end(cursor) && !accept(cursor, closing)) cursor->at++;
}

static Text read_value(Cursor *cursor) {
  skip_spaces(cursor);
  const char *quote = accept(cursor, "\"") ? "\"" : accept(cursor, "'") ? "'" : NULL;
  Text value = take_until(cursor, quote ? quote : " \t\r\n>");
  if (quote) accept(cursor, quote);
  return value;
}

static Tag read_attributes(Cursor *cursor) {
  Tag tag = {0};
  while (!at_end(cursor) && !accept(cursor, ">")) {
    Text name = take_until(cursor, " \t\r\n=/>");
    skip_spaces(cursor);
    tag.closes_itself = accept(cursor, "/");
    if (!accept(cursor, "=")) continue;
    Text value = read_value(cursor);
    if (text_is(name, "lang")) tag.lang = value;
    if (text_is(name, "type")) tag.type = value;
  }
  return tag;
}

static void read_script(Cursor *cursor, char *code, ComponentScripts *scripts) {
  Tag tag = read_attributes(cursor);
  if (tag.closes_itself) return;
  uint32_t start = cursor->at, end = start;
  while (!at_end(cursor) && !accept_tag(cursor, "</script")) end = ++cursor->at;
  if (end == cursor->text.length) {
    scripts->problem = "a `<script>` is never closed";
    return;
  }
  if (tag.type.length && !name_is_among(tag.type, "module text/javascript text/typescript")) return;
  if (tag.lang.length && !name_is_among(tag.lang, "js jsx javascript ts tsx typescript")) {
    scripts->problem = "a `<script>` is neither JavaScript nor TypeScript";
    return;
  }
  if (text_is(tag.lang, "tsx")) scripts->language = LANGUAGE_TSX;
  bool is_typescript = name_is_among(tag.lang, "ts typescript") || text_is(tag.type, "text/typescript");
  if (is_typescript && scripts->language != LANGUAGE_TSX) scripts->language = LANGUAGE_TYPESCRIPT;
  memcpy(code + start, cursor->text.bytes + start, end - start);
  // The closing tag ends a line comment, and a statement that the next script might seem to continue.
  code[end] = '\n';
  code[end + 1] = ';';
}

static bool at_tag(const Cursor *cursor) {
  return peek(cursor) == '<' && cursor->at + 1 < cursor->text.length &&
         isalpha((uint8_t)cursor->text.bytes[cursor->at + 1]);
}

// The content of a block such as `<docs>` is text, to its closing tag. False if there is none.
static bool skip_block_content(Cursor *cursor, Text name) {
  for (Cursor end = *cursor; !at_end(&end);) {
    skip_past(&end, "</");
    if (!text_equal(take_until(&end, " \t\r\n<>"), name)) continue;
    *cursor = end;
    return true;
  }
  return false;
}

// An interpolation may hold what looks like markup.
static void skip_interpolation(Cursor *cursor) {
  Cursor end = *cursor;
  take_until(&end, "{}");
  if (accept(&end, "}}")) *cursor = end;
}

ComponentScripts component_scripts(Arena *arena, Text component) {
  char *code = arena_alloc(arena, (size_t)component.length + 1);
  memset(code, ' ', component.length);
  ComponentScripts scripts = {.code = {code, component.length}, .language = LANGUAGE_JAVASCRIPT};
  Cursor cursor = {.text = component};
  uint32_t templates = 0; // Scripts inside markup are the page's, not the component's.
  uint32_t unclosed = 0;
  while (!at_end(&cursor)) {
    if (accept(&cursor, "<!--")) {
      skip_past(&cursor, "-->");
    } else if (accept_tag(&cursor, "<template") || accept_tag(&cursor, "<svelte:head")) {
      Tag tag = read_attributes(&cursor);
      bool is_html = tag.lang.length == 0 || text_is(tag.lang, "html");
      if (!tag.closes_itself && !is_html && templates == 0) {
        skip_past(&cursor, "</template");
      } else {
        templates += !tag.closes_itself;
      }
    } else if (accept_tag(&cursor, "</template") || accept_tag(&cursor, "</svelte:head")) {
      templates -= templates > 0;
    } else if (templates == 0 && accept_tag(&cursor, "<style")) {
      if (!read_attributes(&cursor).closes_itself) skip_past(&cursor, "</style");
    } else if (templates == 0 && accept_tag(&cursor, "<script")) {
      read_script(&cursor, code, &scripts);
    } else if (templates > 0 && accept(&cursor, "{{")) {
      skip_interpolation(&cursor);
    } else if (at_tag(&cursor) && accept(&cursor, "<")) {
      Text name = take_until(&cursor, " \t\r\n/>");
      bool opens_block = !read_attributes(&cursor).closes_itself && templates == 0;
      if (opens_block && unclosed < MAX_UNCLOSED_TAGS) unclosed += !skip_block_content(&cursor, name);
    } else {
      cursor.at++;
    }
  }
  if (templates > 0) scripts.problem = "a `<template>` is never closed, so no script after it was read";
  return scripts;
}
