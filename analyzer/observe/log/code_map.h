// The scripts and the code that a V8 log declares (`--log-code`), by address.
#pragma once
#include "observe/log/log_lines.h"
#include "observe/sourcemap/locator.h"

typedef enum { TIER_NONE, TIER_INTERPRETER, TIER_BASELINE, TIER_OPTIMISED } Tier;

// Offsets in a script that ran count UTF-16 code units, as V8 does.
typedef struct {
  Script *script; // NULL if it has no file.
  Span span;
} RunFunction;

typedef struct {
  uint32_t at; // From the start of the code.
  uint32_t offset;
  uint32_t function; // The inlined one, if any.
} CodePosition;

typedef struct {
  uint64_t start, end;
  Tier tier;           // TIER_NONE unless it is a JavaScript function's.
  const char *builtin; // Its name, if it is one of V8's; "" for a bytecode handler.
  uint32_t function;   // Or NONE.
  IdVec inlined;
  Vec(CodePosition) positions; // In order. Baseline code has none.
} Code;

typedef struct {
  uint32_t code, older;
} PageEntry;

// Start one with the arena and the locator.
typedef struct {
  Arena *arena;
  Locator *locator;
  bool keeps_positions;
  const char *v8_version; // Such as "13.6"; NULL unless the log started as V8's do.
  Vec(Code) code;
  Vec(RunFunction) functions;

  Vec(Script *) scripts;
  Table script_ids;   // By V8's id.
  Table function_ids; // By the address of the shared function.
  Table pages;        // From a page of addresses to the newest entry for it.
  Vec(PageEntry) page_entries;
} CodeMap;

// Takes in the line if it is about scripts or code, and says whether it was.
bool code_map_read(CodeMap *map, const char *const *fields);
// An index in CodeMap.code, or NONE.
uint32_t code_map_find(const CodeMap *map, uint64_t address);
// NULL if the script with V8's id has no file.
Script *code_map_script(const CodeMap *map, uint64_t id);
// The position in force at an instruction; NULL if the log gives none.
const CodePosition *code_position(const Code *code, uint32_t at);
