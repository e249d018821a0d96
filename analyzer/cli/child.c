#include "cli/child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "project/disk.h"

int child_remove_folder(const char *path) { return rmdir(path) == 0 ? 0 : errno; }

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

int child_make_subfolder(const char *path) { return mkdir(path) == 0 ? 0 : errno; }

const char *child_make_folder(Arena *arena) {
  char parent[MAX_PATH + 1];
  errno = ENOENT;
  if (!GetTempPathA(sizeof parent, parent)) return NULL;
  const char *path =
      arena_format(arena, "%sshapelint-verify-%lu-%lu", parent, GetCurrentProcessId(), GetTickCount());
  return mkdir(path) == 0 ? disk_real_path(arena, path) : NULL;
}

void child_set_variable(const char *name, const char *value) { SetEnvironmentVariableA(name, value); }

// The console sends Ctrl+C to the command too.
static BOOL WINAPI survive(DWORD event) { return event == CTRL_C_EVENT; }

void child_hold_signals(void) { SetConsoleCtrlHandler(survive, TRUE); }

static void add_quoted(Buffer *line, const char *word) {
  if (*word && !strpbrk(word, " \t\"&|<>^()")) {
    buffer_format(line, "%s ", word);
    return;
  }
  buffer_add_char(line, '"');
  for (; *word; word++) {
    char next = word[strspn(word, "\\")];
    if (*word == '"' || (*word == '\\' && (next == '"' || next == '\0'))) buffer_add_char(line, '\\');
    buffer_add_char(line, *word);
  }
  buffer_add_string(line, "\" ");
}

static bool start(Arena *arena, const char *line, PROCESS_INFORMATION *child) {
  STARTUPINFOA streams = {.cb = sizeof streams,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_ERROR_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  return CreateProcessA(NULL, arena_string(arena, line), NULL, NULL, TRUE, 0, NULL, NULL, &streams, child);
}

int child_run(Arena *arena, const char *const *words, Ending *ending) {
  Buffer line = {.arena = arena};
  for (; *words; words++) add_quoted(&line, *words);
  PROCESS_INFORMATION child;
  // `npm` is a batch file, which only the command interpreter finds.
  if (!start(arena, buffer_string(&line), &child) &&
      !start(arena, arena_format(arena, "cmd.exe /d /s /c \"%s\"", buffer_string(&line)), &child))
    return ENOENT;
  DWORD status = 1;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  CloseHandle(child.hProcess);
  CloseHandle(child.hThread);
  *ending = (Ending){.status = (int)status, .was_interrupted = status == STATUS_CONTROL_C_EXIT};
  return 0;
}

#else
#include <spawn.h>
#include <sys/wait.h>

extern char **environ;

int child_make_subfolder(const char *path) { return mkdir(path, S_IRWXU) == 0 ? 0 : errno; }

const char *child_make_folder(Arena *arena) {
  const char *parent = getenv("TMPDIR");
  char *path = arena_format(arena, "%s/shapelint-verify-XXXXXX", parent && *parent ? parent : "/tmp");
  return mkdtemp(path) ? disk_real_path(arena, path) : NULL;
}

void child_set_variable(const char *name, const char *value) { setenv(name, value, 1); }

static sigset_t held_signals(void) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCHLD};
  sigset_t signals;
  sigemptyset(&signals);
  for (size_t i = 0; i < COUNT_OF(numbers); i++) sigaddset(&signals, numbers[i]);
  return signals;
}

static void do_nothing(int number) { (void)number; }

void child_hold_signals(void) {
  sigset_t signals = held_signals();
  sigprocmask(SIG_BLOCK, &signals, NULL);
  // Without a handler, macOS discards it.
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}

static int start(const char *const *words, pid_t *child) {
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  int error = posix_spawnp(child, words[0], &actions, &attributes, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error;
}

int child_run(Arena *arena, const char *const *words, Ending *ending) {
  (void)arena;
  pid_t child, ended;
  int error = start(words, &child), status = 0, number = 0;
  if (error) return error;
  sigset_t signals = held_signals();
  while ((ended = waitpid(child, &status, WNOHANG)) == 0) {
    if (sigwait(&signals, &number) != 0 || number == SIGCHLD) continue;
    *(number == SIGINT ? &ending->was_interrupted : &ending->was_terminated) = true;
    kill(child, number);
  }
  if (ended < 0) return errno;
  ending->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  ending->status = ending->signal ? 128 + ending->signal : WEXITSTATUS(status);
  return 0;
}
#endif
