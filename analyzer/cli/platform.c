#include "cli/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void read_to_end(int descriptor, Buffer *output) {
  char block[16384];
  for (long size; (size = read(descriptor, block, sizeof block)) > 0;)
    buffer_add(output, block, (size_t)size);
  close(descriptor);
}

static int write_all(int descriptor, Text text) {
  for (uint32_t done = 0; done < text.length;) {
    long size = write(descriptor, text.bytes + done, text.length - done);
    if (size < 0) return errno;
    done += (uint32_t)size;
  }
  return 0;
}

static int create_private(const char *path);
static int settle(int descriptor, const struct stat *model);

int platform_write_like(const char *path, Text text, const char *model) {
  struct stat status;
  if (stat(model, &status) != 0) return errno;
  if (!(status.st_mode & S_IWUSR) || access(model, W_OK) != 0) return EACCES;
  if (status.st_nlink > 1) return EMLINK;
  int descriptor = create_private(path);
  if (descriptor < 0) return errno;
  int error = write_all(descriptor, text);
  if (!error) error = settle(descriptor, &status);
  if (close(descriptor) != 0 && !error) error = errno;
  if (error) remove(path);
  return error;
}

uint32_t platform_process_id(void) { return (uint32_t)getpid(); }

#ifdef _WIN32
#include <io.h>
#include <process.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static int create_private(const char *path) {
  return _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
}

static int settle(int descriptor, const struct stat *model) {
  (void)model;
  return _commit(descriptor) == 0 ? 0 : errno;
}

static HANDLE handle_of(FILE *stream) { return (HANDLE)_get_osfhandle(_fileno(stream)); }

void platform_start(void) {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
  // Or a git.exe in the repository under analysis would be run in place of the one on PATH.
  SetEnvironmentVariableA("NoDefaultCurrentDirectoryInExePath", "1");
}

// Only a console that obeys escape sequences counts.
bool platform_is_terminal(FILE *stream) {
  DWORD mode;
  HANDLE handle = handle_of(stream);
  return GetConsoleMode(handle, &mode) && SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

uint32_t platform_terminal_width(FILE *stream) {
  CONSOLE_SCREEN_BUFFER_INFO console;
  if (!GetConsoleScreenBufferInfo(handle_of(stream), &console)) return 0;
  return (uint32_t)(console.srWindow.Right - console.srWindow.Left + 1);
}

// A console cannot put off Ctrl+C, only ignore it.
void platform_hold_signals(bool holds) { SetConsoleCtrlHandler(NULL, holds); }

void platform_sleep(uint32_t milliseconds) { Sleep(milliseconds); }

int platform_make_folder(const char *path) { return mkdir(path) == 0 ? 0 : errno; }

void platform_copy_mode(const char *from, const char *to) {
  (void)from;
  (void)to;
}

int platform_replace(const char *from, const char *to) {
  return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : EACCES;
}

int platform_capture(const char *const *words, Buffer *output, bool *succeeded) {
  Buffer line = {.arena = output->arena};
  for (const char *const *word = words; *word; word++) {
    if (strpbrk(*word, "\"\\")) return EINVAL;
    buffer_format(&line, "\"%s\" ", *word);
  }
  buffer_string(&line);
  int ends[2];
  if (_pipe(ends, 0, _O_BINARY | _O_NOINHERIT) != 0) return errno;
  STARTUPINFOA start = {.cb = sizeof start,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdOutput = (HANDLE)_get_osfhandle(ends[1]),
                        .hStdError = handle_of(stderr)};
  SetHandleInformation(start.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  PROCESS_INFORMATION child;
  bool has_started = CreateProcessA(NULL, line.items, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child);
  close(ends[1]);
  read_to_end(ends[0], output);
  if (!has_started) return ENOENT;
  DWORD status = 1;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  CloseHandle(child.hProcess);
  CloseHandle(child.hThread);
  *succeeded = status == 0;
  return 0;
}

#else
#include <signal.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ;

static int create_private(const char *path) { return open(path, O_WRONLY | O_CREAT | O_EXCL, 0600); }

static int settle(int descriptor, const struct stat *model) {
  // Under another owner, a set-user-id bit would grant something else.
  mode_t kept = fchown(descriptor, model->st_uid, model->st_gid) == 0 ? 07777 : 0777;
  return fchmod(descriptor, model->st_mode & kept) == 0 && fsync(descriptor) == 0 ? 0 : errno;
}

void platform_start(void) {}

bool platform_is_terminal(FILE *stream) { return isatty(fileno(stream)); }

uint32_t platform_terminal_width(FILE *stream) {
  struct winsize size;
  return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void platform_hold_signals(bool holds) {
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ};
  sigset_t set;
  sigemptyset(&set);
  for (size_t i = 0; i < COUNT_OF(signals); i++) sigaddset(&set, signals[i]);
  pthread_sigmask(holds ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}

void platform_sleep(uint32_t milliseconds) {
  nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

int platform_make_folder(const char *path) { return mkdir(path, 0777) == 0 ? 0 : errno; }

void platform_copy_mode(const char *from, const char *to) {
  struct stat model;
  if (stat(from, &model) == 0) chmod(to, model.st_mode & 0777);
}

int platform_replace(const char *from, const char *to) { return rename(from, to) == 0 ? 0 : errno; }

int platform_capture(const char *const *words, Buffer *output, bool *succeeded) {
  int ends[2];
  if (pipe(ends) != 0) return errno;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addclose(&actions, ends[0]);
  pid_t child;
  int error = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  read_to_end(ends[0], output);
  if (error) return error;
  int status;
  if (waitpid(child, &status, 0) < 0) return errno;
  *succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  return 0;
}
#endif
