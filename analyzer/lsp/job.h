// Work on another thread. A job has its own copy of all that may change meanwhile.
#pragma once
#include <pthread.h>

#include "fix/fix.h"
#include "lsp/protocol/document.h"
#include "lsp/protocol/inbox.h"

typedef struct Workspace Workspace;
typedef struct Job Job;
typedef void Work(Job *job);

struct Job {
  Arena arena; // Owns the job and its input.
  Request request;
  Text text, before;
  const char *path;
  const Analysis *source; // That of the findings to fix, which must outlive the job.
  const bool *wanted;

  // What it is for. The work never looks at these.
  Workspace *workspace;
  Document *document;

  // The results. job_free frees those that are left.
  bool is_broken;
  Analysis *analysis;
  Preview preview;
  Fixes *fixes;

  atomic_bool is_cancelled, is_done;
  _Atomic uint32_t phase, done, total;
  Work *work;
  Inbox *inbox; // It is woken at the end.
  pthread_t thread;
};

Work work_check;   // Whether `text` has more syntax errors than `before`.
Work work_preview; // What `request` finds that it did not with `before`.
Work work_settle;  // All of `request`.
Work work_fix;     // The fixes for `wanted` that hold under `request`.

Job *job_new(void);
Text job_copy(Job *job, Text text);
void job_start(Job *job, Work *work, Inbox *inbox);
// Takes NULL, and does not wait.
void job_cancel(Job *job);
// Cancels the job in the slot, if there is one, waits for its end and empties the slot.
void job_free(Job **slot);
