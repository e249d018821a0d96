// The border between the analysis and the syntax tree: repairs go in, and edits come out.
#pragma once
#include "fix/edit.h"
#include "fix/source/mentions.h"
#include "rules/remedy.h"

typedef Vec(const char *) Lines;

typedef struct {
  Edits edits;
  const char *title; // NULL if it only initialises `keys`.
  const char *risk;  // The first that was noted.
  Lines keys;        // Those that now get a first value.
} Outcome;

typedef struct {
  const Repair *repair;
  bool is_made;
  Outcome outcome;
} Task;

// What a type checker asks of a file.
typedef struct {
  bool has_exact_optionals, has_lax_nulls, checks_javascript;
} TypeChecks;

typedef struct {
  uint32_t file;
  TypeChecks checks;
  Vec(Task *) tasks;
} FileTasks;

// Makes none in a file with syntax errors. Needs the stack of a parallel_for thread.
void tasks_draft(Arena *arena, const Mentions *mentions, const FileTasks *work);
