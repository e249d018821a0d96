// Records keyed accesses, enumerations and copies.
#pragma once
#include "facts/operations.h"
#include "record/recorder.h"

// One execution, at the running instruction.
typedef struct {
  OperationKind kind;
  uint32_t site;       // Or NONE.
  uint32_t step;       // The last of the object's history, or NONE.
  uint32_t name;       // The key, if it is a known name; else NONE.
  uint32_t marks;      // A MARK_BIT for each.
  uint32_t properties; // How many it lists or copies.
  uint32_t source;     // With MARK_COPIED, the load.
  Place cause;         // As in an Operation.
  bool repeated;       // As in a Cursor.
} Execution;

// Gives the index in Facts.operations, or NONE outside the source.
uint32_t record_operation(Recorder *recorder, Execution execution);
