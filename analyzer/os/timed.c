#include "os/timed.h"

#include <errno.h>

enum { POLL_MILLISECONDS = 2 };

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// The console calls its handlers with no context, so an event with this process's name holds the state.
static HANDLE interrupt_event(void) {
  char name[48];
  wsprintfA(name, "shapelint-interrupt-%lu", GetCurrentProcessId());
  return CreateEventA(NULL, TRUE, FALSE, name);
}

static BOOL WINAPI note_interrupt(DWORD event) {
  return event == CTRL_C_EVENT && SetEvent(interrupt_event());
}

bool timed_is_interrupted(void) {
  HANDLE event = interrupt_event();
  bool is_set = WaitForSingleObject(event, 0) == WAIT_OBJECT_0;
  CloseHandle(event);
  return is_set;
}

const char *timed_quote(Arena *arena, const char *word) {
  if (*word && !strpbrk(word, " \t\"&|<>^()")) return word;
  Buffer quoted = {.arena = arena};
  for (; *word; word++) buffer_format(&quoted, *word == '"' ? "\"%c" : "%c", *word);
  return arena_format(arena, "\"%s\"", buffer_string(&quoted));
}

int timed_run(const char *line, const char *folder, const char *log, Moment deadline, Timed *result) {
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
  HANDLE output = CreateFileA(log, GENERIC_WRITE, FILE_SHARE_READ, &inherited, CREATE_ALWAYS, 0, NULL);
  if (output == INVALID_HANDLE_VALUE) return EACCES;
  STARTUPINFOA streams = {
      .cb = sizeof streams, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output, .hStdError = output};
  PROCESS_INFORMATION child;
  Arena scratch = {0};
  bool has_started = CreateProcessA(NULL, arena_format(&scratch, "cmd.exe /d /s /c \"%s\"", line), NULL, NULL,
                                    TRUE, CREATE_SUSPENDED, NULL, folder, &streams, &child);
  arena_free(&scratch);
  CloseHandle(output);
  if (!has_started) return ENOENT;
  HANDLE job = CreateJobObjectA(NULL, NULL);
  AssignProcessToJobObject(job, child.hProcess);
  SetConsoleCtrlHandler(note_interrupt, TRUE);
  ResumeThread(child.hThread);
  *result = (Timed){0};
  while (result->end == TIMED_ENDED && WaitForSingleObject(child.hProcess, POLL_MILLISECONDS) == WAIT_TIMEOUT)
    result->end = timed_is_interrupted()   ? TIMED_INTERRUPTED
                  : clock_now() > deadline ? TIMED_TOO_LONG
                                           : TIMED_ENDED;
  DWORD status = 1;
  GetExitCodeProcess(child.hProcess, &status);
  if (status == STATUS_CONTROL_C_EXIT) result->end = TIMED_INTERRUPTED;
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION used = {0};
  QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &used, sizeof used, NULL);
  result->status = (int)status;
  result->seconds = (double)(used.TotalUserTime.QuadPart + used.TotalKernelTime.QuadPart) / 1e7;
  TerminateJobObject(job, 1);
  SetConsoleCtrlHandler(note_interrupt, FALSE);
  CloseHandle(job);
  CloseHandle(child.hProcess);
  CloseHandle(child.hThread);
  return 0;
}

#else
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

bool timed_is_interrupted(void) {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) || sigismember(&pending, SIGHUP) ||
         sigismember(&pending, SIGQUIT);
}

const char *timed_quote(Arena *arena, const char *word) {
  Buffer quoted = {.arena = arena};
  for (; *word; word++) buffer_format(&quoted, *word == '\'' ? "'\\%c'" : "%c", *word);
  return arena_format(arena, "'%s'", buffer_string(&quoted));
}

static double children_seconds(void) {
  struct rusage used;
  getrusage(RUSAGE_CHILDREN, &used);
  return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
         (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

static _Noreturn void become(const char *line, const char *folder, int output) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setpgid(0, 0);
  int input = open("/dev/null", O_RDONLY);
  if (input >= 0 && dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
      dup2(output, STDERR_FILENO) >= 0 && chdir(folder) == 0)
    execl("/bin/sh", "sh", "-c", line, (char *)NULL);
  _exit(127);
}

int timed_run(const char *line, const char *folder, const char *log, Moment deadline, Timed *result) {
  int output = open(log, O_WRONLY | O_CREAT | O_TRUNC, 0600), status = 0;
  if (output < 0) return errno;
  double before = children_seconds();
  pid_t child = fork();
  if (child == 0) become(line, folder, output);
  int error = child < 0 ? errno : 0;
  close(output);
  if (error) return error;
  setpgid(child, child); // Whichever of the two comes first.
  *result = (Timed){0};
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (result->end == TIMED_ENDED)
      result->end = timed_is_interrupted()   ? TIMED_INTERRUPTED
                    : clock_now() > deadline ? TIMED_TOO_LONG
                                             : TIMED_ENDED;
    if (result->end != TIMED_ENDED) kill(-child, SIGKILL);
    clock_sleep(POLL_MILLISECONDS);
  }
  kill(-child, SIGKILL);
  result->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  result->seconds = children_seconds() - before;
  return 0;
}
#endif
