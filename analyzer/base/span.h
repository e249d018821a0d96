// Positions are byte offsets everywhere; lines and columns are worked out only at the edge.
#pragma once
#include "base/hash.h"
#include "base/text.h"

typedef struct {
  uint32_t start, end; // End-exclusive.
} Span;

static inline Text span_text(Text source, Span span) {
  return (Text){source.bytes + span.start, span.end - span.start};
}

typedef struct {
  uint32_t file; // Index among the files of one analysis; NONE for what no source made.
  Span span;
} Place;

#define NOWHERE ((Place){.file = NONE})

static inline int place_compare(Place left, Place right) {
  if (left.file != right.file) return COMPARE(left.file, right.file);
  if (left.span.start != right.span.start) return COMPARE(left.span.start, right.span.start);
  return COMPARE(left.span.end, right.span.end);
}

static inline bool place_equal(Place left, Place right) { return place_compare(left, right) == 0; }

static inline uint64_t place_hash(Place place) {
  return hash_mix(hash_mix(place.file, place.span.start), place.span.end);
}

static inline bool place_contains(Place outer, Place inner) {
  return outer.file == inner.file && outer.span.start <= inner.span.start && inner.span.end <= outer.span.end;
}

typedef struct {
  uint32_t line, column; // From 1; columns count UTF-16 code units.
} Position;

// Lines end at LF, CRLF or CR. A leading BOM takes no column.
typedef struct {
  Text text;
  IdVec starts; // The offset of each line.
  IdVec marks;  // Pairs of an offset and the UTF-16 length before it, so that a long line costs no long scan.
} LineIndex;

LineIndex line_index_build(Arena *arena, Text text);
// As V8 and source maps count: lines also end at U+2028 and U+2029.
LineIndex line_index_build_ecmascript(Arena *arena, Text text);
Position line_index_position(const LineIndex *index, uint32_t offset);
// A position past the end of its line, or of the text, is clamped.
uint32_t line_index_offset(const LineIndex *index, Position position);
// A line without its terminator; `line` counts from 1 and must exist.
Span line_index_line(const LineIndex *index, uint32_t line);
