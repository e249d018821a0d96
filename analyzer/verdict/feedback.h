// The receiver maps that reached each access, as in V8's feedback, with the evidence for each.
#pragma once
#include "facts/facts.h"

typedef enum {
  RECEIVER_INSTANCE,
  RECEIVER_PLAIN,
  RECEIVER_ARRAY,
  RECEIVER_PRIMITIVE,
  RECEIVER_BUILTIN
} ReceiverType;

typedef enum {
  EVIDENCE_WEAK,
  EVIDENCE_STRONG, // It routinely meets another map there, on paths that needed no guess.
  EVIDENCE_EXACT,  // Initialisation brought it.
} EvidenceLevel;

typedef struct {
  MapId map;
  EvidenceLevel evidence;
  uint64_t kind; // Equal for the variants of one class, or of one literal.
  ReceiverType type;
  bool is_dictionary;
  bool is_synthetic; // An array that stands for an input, whose elements kind is not known.
  bool is_warm_up; // Its allocation site later makes a more general kind, which V8 then uses from the start.
  bool is_replaced, is_rare; // As in a sighting.
  bool is_approximate;       // What the caller passed has been copied into it, so it may stand for many.
  bool is_late;              // It has a property that was added after construction.
  uint32_t startup, episodes, executions, together;
  uint32_t absent;   // Executions that did not find the property on the object itself.
  uint32_t supplied; // Executions on an object that the client had chosen.
  double weight;     // Episodes, each counted for its credibility.
} Receiver;

// The commonest first.
typedef struct {
  Receiver *items;
  uint32_t count;
  double weight;
  bool omits_rare;
} Feedback;

// One for each site.
Feedback *feedback_gather(Arena *arena, const Facts *facts);
const Receiver *feedback_find(const Feedback *feedback, MapId map);
