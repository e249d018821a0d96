// The entries of an object literal as pieces of text, each with its comments, so that they can be moved.
#pragma once
#include "fix/draft.h"

typedef struct {
  const char *name;  // "" for a spread or a computed key.
  const char *text;  // `key: value`
  const Node *node;  // The entry, or the statement that it was; NULL if it is new.
  const Node *value; // NULL if it is new.
  uint32_t turn;     // When it used to be evaluated.
  Lines above;       // The comments before it, with "" for each blank line,
  Lines beside;      // and those after it on its line.
} Entry;

typedef struct {
  const Node *literal;
  Vec(Entry) items;
  Lines opening, closing; // The comments beside the `{`, and those above the `}`.
  uint32_t written;       // How many the literal has in the source.
  const Node *statement;  // The one that holds the literal, once stores have been taken in;
  uint32_t end;           // and where the last of those ends.
} Entries;

Entries entries_read(Draft *draft, const Node *literal);
// Takes in the store that `statement` is, which must come next after the literal's or the last one taken.
// False if it is not written plainly enough.
bool entries_absorb(Draft *draft, Entries *entries, const Holder *holder, const Node *statement);
// Edits the literal to hold the entries as they now stand.
void entries_write(Draft *draft, const Entries *entries);
