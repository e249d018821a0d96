#include "os/terminal.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static HANDLE handle_of(FILE *stream) { return (HANDLE)_get_osfhandle(_fileno(stream)); }

void terminal_set_up(void) {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
}

// Only a console that obeys escape sequences counts.
bool terminal_is_attached(FILE *stream) {
  DWORD mode;
  HANDLE handle = handle_of(stream);
  return GetConsoleMode(handle, &mode) && SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

uint32_t terminal_width(FILE *stream) {
  CONSOLE_SCREEN_BUFFER_INFO console;
  if (!GetConsoleScreenBufferInfo(handle_of(stream), &console)) return 0;
  return (uint32_t)(console.srWindow.Right - console.srWindow.Left + 1);
}

#else
#include <sys/ioctl.h>
#include <unistd.h>

void terminal_set_up(void) {}

bool terminal_is_attached(FILE *stream) { return isatty(fileno(stream)); }

uint32_t terminal_width(FILE *stream) {
  struct winsize size;
  return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
#endif
