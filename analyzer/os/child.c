#include "os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static void read_to_end(int descriptor, Buffer *output) {
  char block[16384];
  for (long size; (size = read(descriptor, block, sizeof block)) > 0;)
    buffer_add(output, block, (size_t)size);
  close(descriptor);
}

#ifdef _WIN32
#include <io.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Otherwise a git.exe in the repository under analysis would be run in place of the one on PATH.
void child_set_up(void) { child_set_variable("NoDefaultCurrentDirectoryInExePath", "1"); }

void child_set_variable(const char *name, const char *value) { SetEnvironmentVariableA(name, value); }

// The console sends Ctrl+C to the command too.
static BOOL WINAPI survive(DWORD event) { return event == CTRL_C_EVENT; }

void child_forward_signals(void) { SetConsoleCtrlHandler(survive, TRUE); }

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

static bool start(Arena *arena, const char *line, HANDLE input, HANDLE output, PROCESS_INFORMATION *child) {
  STARTUPINFOA streams = {.cb = sizeof streams,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = input,
                          .hStdOutput = output,
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  return CreateProcessA(NULL, arena_string(arena, line), NULL, NULL, TRUE, 0, NULL, NULL, &streams, child);
}

static DWORD wait_for(const PROCESS_INFORMATION *child) {
  DWORD status = 1;
  WaitForSingleObject(child->hProcess, INFINITE);
  GetExitCodeProcess(child->hProcess, &status);
  CloseHandle(child->hProcess);
  CloseHandle(child->hThread);
  return status;
}

static const char *command_line(Arena *arena, const char *const *words) {
  Buffer line = {.arena = arena};
  for (; *words; words++) add_quoted(&line, *words);
  return buffer_string(&line);
}

int child_run(Arena *arena, const char *const *words, ChildExit *result) {
  const char *line = command_line(arena, words);
  HANDLE input = GetStdHandle(STD_INPUT_HANDLE), output = GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION child;
  // `npm` is a batch file, which only the command interpreter finds.
  if (!start(arena, line, input, output, &child) &&
      !start(arena, arena_format(arena, "cmd.exe /d /s /c \"%s\"", line), input, output, &child))
    return ENOENT;
  DWORD status = wait_for(&child);
  *result = (ChildExit){.status = (int)status, .was_interrupted = status == STATUS_CONTROL_C_EXIT};
  return 0;
}

int child_capture(const char *const *words, Buffer *output, bool *succeeded) {
  // Every word is quoted and none is escaped, as programs differ in how they expand and unescape words.
  Buffer line = {.arena = output->arena};
  for (; *words; words++) {
    if (strpbrk(*words, "\"\\")) return EINVAL;
    buffer_format(&line, "\"%s\" ", *words);
  }
  int ends[2];
  if (_pipe(ends, 0, _O_BINARY | _O_NOINHERIT) != 0) return errno;
  HANDLE write_end = (HANDLE)_get_osfhandle(ends[1]);
  SetHandleInformation(write_end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  PROCESS_INFORMATION child;
  bool has_started = start(output->arena, buffer_string(&line), NULL, write_end, &child);
  close(ends[1]);
  read_to_end(ends[0], output);
  if (!has_started) return ENOENT;
  *succeeded = wait_for(&child) == 0;
  return 0;
}

#else
#include <spawn.h>
#include <sys/wait.h>

extern char **environ;

void child_set_up(void) {}

void child_set_variable(const char *name, const char *value) {
  if (value) setenv(name, value, 1);
  if (!value) unsetenv(name);
}

static sigset_t forwarded_signals(void) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCHLD};
  sigset_t signals;
  sigemptyset(&signals);
  for (size_t i = 0; i < COUNT_OF(numbers); i++) sigaddset(&signals, numbers[i]);
  return signals;
}

static void do_nothing(int number) { (void)number; }

void child_forward_signals(void) {
  sigset_t signals = forwarded_signals();
  sigprocmask(SIG_BLOCK, &signals, NULL);
  // Without a handler, macOS discards it.
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}

// The child writes to `output`, and starts with no signal blocked. It closes `unused`, unless that is -1.
static int start(const char *const *words, int output, int unused, pid_t *child) {
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (unused >= 0) posix_spawn_file_actions_addclose(&actions, unused);
  int error = posix_spawnp(child, words[0], &actions, &attributes, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error;
}

int child_run(Arena *arena, const char *const *words, ChildExit *result) {
  (void)arena;
  pid_t child, ended;
  int error = start(words, STDERR_FILENO, -1, &child), status = 0, number = 0;
  if (error) return error;
  sigset_t signals = forwarded_signals();
  while ((ended = waitpid(child, &status, WNOHANG)) == 0) {
    if (sigwait(&signals, &number) != 0 || number == SIGCHLD) continue;
    *(number == SIGINT ? &result->was_interrupted : &result->was_terminated) = true;
    kill(child, number);
  }
  if (ended < 0) return errno;
  result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result->status = result->signal ? 128 + result->signal : WEXITSTATUS(status);
  return 0;
}

int child_capture(const char *const *words, Buffer *output, bool *succeeded) {
  int ends[2];
  if (pipe(ends) != 0) return errno;
  pid_t child;
  int error = start(words, ends[1], ends[0], &child);
  close(ends[1]);
  read_to_end(ends[0], output);
  if (error) return error;
  int status;
  if (waitpid(child, &status, 0) < 0) return errno;
  *succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  return 0;
}
#endif
