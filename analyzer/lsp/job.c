#include "lsp/job.h"

#include <stdio.h>

#include "lsp/typing.h"
#include "os/fault.h"

void work_check(Job *job) {
  uint32_t problems = typing_parse(job->path, job->text).problems;
  job->is_broken = problems > 0 && problems > typing_parse(job->path, job->before).problems;
}

void work_preview(Job *job) { job->preview = preview_make(&job->request, job->before); }

static void note_progress(void *context, Phase phase, uint32_t done, uint32_t total) {
  Job *job = context;
  job->phase = phase;
  job->done = done;
  job->total = total;
}

void work_settle(Job *job) {
  job->request.keeps_facts = job->request.lists_inputs = true;
  job->request.progress = note_progress;
  job->request.progress_context = job;
  job->analysis = engine_analyse(&job->request);
}

void work_fix(Job *job) {
  job->fixes = fixes_propose(job->source, job->wanted, job->request.jobs);
  fixes_check(job->fixes, &job->request);
}

Job *job_new(void) {
  Arena arena = {0};
  Job *job = ARENA_NEW(&arena, Job);
  job->arena = arena;
  return job;
}

Text job_copy(Job *job, Text text) {
  return (Text){arena_copy(&job->arena, text.bytes, text.length), text.length};
}

static void run(void *context) {
  Job *job = context;
  fault_set_activity("working on %s for the editor", job->path ? job->path : "the workspace");
  job->work(job);
  job->is_done = true;
  inbox_wake(job->inbox);
}

static void *start_thread(void *job) {
  fault_guard_thread(run, job);
  return NULL;
}

void job_start(Job *job, Work *work, Inbox *inbox) {
  enum { STACK_SIZE = 8 << 20 }; // As a main thread has; musl and macOS give others far less.
  job->work = work;
  job->inbox = inbox;
  job->request.cancelled = &job->is_cancelled;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  if (pthread_create(&job->thread, &attributes, start_thread, job) != 0) {
    fputs("shapelint: cannot start a thread\n", stderr);
    _Exit(2);
  }
  pthread_attr_destroy(&attributes);
}

void job_cancel(Job *job) {
  if (job) job->is_cancelled = true;
}

void job_free(Job **slot) {
  Job *job = *slot;
  if (!job) return;
  *slot = NULL;
  job_cancel(job);
  pthread_join(job->thread, NULL);
  analysis_free(job->analysis);
  preview_clear(&job->preview);
  if (job->fixes) fixes_free(job->fixes);
  Arena arena = job->arena;
  arena_free(&arena);
}
