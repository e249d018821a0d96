#include "os/fault.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#endif

// Fixed sizes, since a signal handler cannot allocate.
enum { ACTIVITY_SIZE = 1024, MESSAGE_SIZE = ACTIVITY_SIZE + 256, HANDLER_STACK_SIZE = 64 << 10 };

// The program's one mutable global: a handler is passed no context, and runs on the thread that failed.
// It holds a copy, since after a fault the heap cannot be trusted.
static _Thread_local char activity[ACTIVITY_SIZE];

void fault_set_activity(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(activity, sizeof activity, format, arguments);
  va_end(arguments);
}

const char *fault_activity(void) { return activity; }

static size_t append(char *message, size_t length, const char *text) {
  size_t size = strnlen(text, MESSAGE_SIZE - length);
  memcpy(message + length, text, size);
  return length + size;
}

// Async-signal-safe. A single write keeps the message whole when two threads fail together.
static _Noreturn void report(const char *cause) {
  char message[MESSAGE_SIZE];
  size_t length = append(message, 0, "shapelint: internal error (");
  length = append(message, length, cause);
  length = append(message, length, *activity ? ") while " : ")");
  length = append(message, length, activity);
  // A file's name may hold line breaks and escape sequences.
  for (size_t i = 0; i < length; i++)
    if ((unsigned char)message[i] < ' ' || message[i] == '\x7f') message[i] = '?';
  length = append(message, length, "\nThis is a bug in shapelint " SHAPELINT_VERSION ". Please report it.\n");
  (void)!write(STDERR_FILENO, message, (unsigned)length);
  _exit(2);
}

static void on_abort(int number) {
  (void)number;
  report("a failed assertion");
}

#ifdef _WIN32
static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
  switch (exception->ExceptionRecord->ExceptionCode) {
    case EXCEPTION_ACCESS_VIOLATION:
    case EXCEPTION_STACK_OVERFLOW: report("an invalid memory access or a stack overflow");
    case EXCEPTION_INT_DIVIDE_BY_ZERO:
    case EXCEPTION_INT_OVERFLOW: report("an arithmetic fault");
    case EXCEPTION_ILLEGAL_INSTRUCTION: report("an illegal instruction");
    default: report("an unhandled exception");
  }
}

void fault_install_handlers(void) {
  if (FAULT_HAS_SANITIZER) return;
  SetUnhandledExceptionFilter(on_exception);
  (void)signal(SIGABRT, on_abort);
}

void fault_guard_thread(void (*body)(void *context), void *context) {
  SetThreadStackGuarantee(&(ULONG){HANDLER_STACK_SIZE});
  body(context);
}

#else
static void on_fault(int number) {
  if (number == SIGFPE) report("an arithmetic fault");
  if (number == SIGILL || number == SIGTRAP) report("an illegal instruction");
  report("an invalid memory access or a stack overflow");
}

static void handle(int number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
  sigfillset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

void fault_install_handlers(void) {
  static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  if (FAULT_HAS_SANITIZER) return;
  for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++) handle(FAULTS[i], on_fault);
  handle(SIGABRT, on_abort);
}

// The handler's stack lies at the start of the thread's own, the far end from an overflow.
void fault_guard_thread(void (*body)(void *context), void *context) {
  char room[HANDLER_STACK_SIZE];
  if (!FAULT_HAS_SANITIZER) sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
  body(context);
  // macOS checks the size even here.
  if (!FAULT_HAS_SANITIZER) sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = sizeof room}, NULL);
}
#endif
