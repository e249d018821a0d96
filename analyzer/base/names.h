// Interning: equal texts get one id, counted from 0. A zeroed table is empty. Adding to one spoils its
// copies.
#pragma once
#include "base/table.h"
#include "base/text.h"

typedef struct {
  Vec(Text) texts; // By id; each is also NUL-terminated.
  Table ids;
} Names;

uint32_t names_intern(Arena *arena, Names *names, Text text);
// NONE when absent.
uint32_t names_find(const Names *names, Text text);
// An id that no text finds, as a symbol needs.
uint32_t names_add_unique(Arena *arena, Names *names, Text text);
