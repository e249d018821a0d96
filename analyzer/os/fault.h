// When the program itself fails: it says "internal error" and what it was doing, and exits with status 2.
#pragma once

#if defined(SHAPELINT_SANITIZE) || defined(SHAPELINT_SANITIZE_THREADS)
enum { FAULT_HAS_SANITIZER = 1 };
#else
enum { FAULT_HAS_SANITIZER = 0 };
#endif

// Handles invalid accesses, stack overflows, arithmetic faults, illegal instructions and `abort`, on every
// thread. A build with a sanitizer leaves them to the sanitizer, whose report says more.
void fault_install_handlers(void);

// Calls `body`, with room set aside to report an overflow of this thread's stack. Every thread starts here.
void fault_guard_thread(void (*body)(void *context), void *context);

// Notes what this thread does from now on, in words that follow "while". The text is copied, and may be cut.
void fault_set_activity(const char *format, ...) __attribute__((format(printf, 1, 2)));
// This thread's. Another thread may read it while this one waits.
const char *fault_activity(void);
