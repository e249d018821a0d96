#include "os/process.h"

#include <errno.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/vec.h"

uint32_t process_id(void) { return (uint32_t)getpid(); }

// Left to itself, glibc raises this threshold once it has freed a large block. The large chunks of arenas
// then leave holes in its heaps, which add a third to the peak.
void process_set_up(void) {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 2000000);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

// glibc keeps a heap for each thread, and by itself gives back only the free end of one. Each analysis runs
// on new threads, so over a long session every heap would grow to the size of a whole analysis.
void process_release_memory(void) {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

bool process_is_alive(uint32_t id) {
  HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, id);
  if (!process) return GetLastError() == ERROR_ACCESS_DENIED;
  bool lives = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
  CloseHandle(process);
  return lives;
}

// A console cannot defer Ctrl+C, only ignore it.
void process_block_signals(bool blocks) { SetConsoleCtrlHandler(NULL, blocks); }

#else
#include <signal.h>

bool process_is_alive(uint32_t id) { return kill((pid_t)id, 0) == 0 || errno != ESRCH; }

void process_block_signals(bool blocks) {
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ};
  sigset_t set;
  sigemptyset(&set);
  for (size_t i = 0; i < COUNT_OF(signals); i++) sigaddset(&set, signals[i]);
  pthread_sigmask(blocks ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}
#endif
