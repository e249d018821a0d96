// Messages from the client. A thread of its own reads them, so that a client never waits to write.
#pragma once
#include <cjson/cJSON.h>

#include "base/text.h"
#include "os/clock.h"

// cJSON's strings end at a NUL, so `\u0000` arrives as this byte, which UTF-8 never uses.
#define ESCAPED_NUL '\xFF'

typedef struct Inbox Inbox;

typedef struct {
  cJSON *json;         // The taker deletes it.
  const char *problem; // Why there is none.
  bool is_end;         // Of the input.
} Incoming;

Inbox *inbox_open(void);
// Only after the end of the input, or an `exit`, past which nothing is read.
void inbox_close(Inbox *inbox);

// False if there is none.
bool inbox_take(Inbox *inbox, Incoming *incoming);
// Returns when there is a message, when `until` has come, or after inbox_wake.
void inbox_wait(Inbox *inbox, Moment until);
// From any thread.
void inbox_wake(Inbox *inbox);

bool incoming_is_exit(const Incoming *incoming);
