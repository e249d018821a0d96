#include "os/path.h"

// "/", or on Windows "C:/" and the "//" of a share.
static size_t root_length(const char *path) {
#ifdef _WIN32
  if (path[0] && path[1] == ':' && path[2] == '/') return 3;
  if (path[0] == '/' && path[1] == '/') return 2;
#endif
  return path[0] == '/';
}

bool path_is_absolute(const char *path) { return root_length(path) > 0; }

static size_t append_parts(char *joined, size_t length, size_t root, const char *path) {
  while (*path) {
    size_t size = strcspn(path, "/");
    if (size == 2 && path[0] == '.' && path[1] == '.') {
      while (length > root && joined[--length] != '/') continue;
    } else if (size > 1 || (size == 1 && path[0] != '.')) {
      if (length > root) joined[length++] = '/';
      memcpy(joined + length, path, size);
      length += size;
    }
    path += size + (path[size] == '/');
  }
  return length;
}

const char *path_join(Arena *arena, const char *folder, const char *path) {
  if (path_is_absolute(path)) {
    folder = path;
    path = "";
  }
  char *joined = arena_alloc(arena, strlen(folder) + strlen(path) + 2);
  size_t root = root_length(folder);
  memcpy(joined, folder, root);
  size_t length = append_parts(joined, root, root, folder + root);
  joined[append_parts(joined, length, root, path)] = '\0';
  return joined;
}

const char *path_parent(Arena *arena, const char *path) {
  size_t root = root_length(path), length = (size_t)(path_base(path) - path);
  if (!path[root]) return NULL;
  return arena_copy(arena, path, length > root ? length - 1 : root);
}

const char *path_base(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
  const char *base = path_base(path), *dot = strrchr(base, '.');
  return dot && dot != base ? dot : base + strlen(base);
}

const char *path_within(const char *folder, const char *path) {
  size_t length = strlen(folder);
  if (strncmp(folder, path, length) != 0) return NULL;
  if (length == root_length(folder) || !path[length]) return path + length;
  return path[length] == '/' ? path + length + 1 : NULL;
}

const char *path_relative(Arena *arena, const char *folder, const char *path) {
  Buffer way = {.arena = arena};
  for (; folder; folder = path_parent(arena, folder)) {
    const char *rest = path_within(folder, path);
    if (rest && way.count == 0) return *rest ? rest : ".";
    if (rest) {
      if (*rest) buffer_format(&way, "/%s", rest);
      return buffer_string(&way);
    }
    buffer_add_string(&way, way.count ? "/.." : "..");
  }
  return path; // On another drive.
}

char *path_with_slashes(Arena *arena, const char *path) {
  char *copy = arena_string(arena, path);
  for (char *at = copy; (at = strchr(at, '\\'));) *at = '/';
  return copy;
}

bool name_is_among(Text name, const char *names) {
  while (*names) {
    size_t size = strcspn(names, " ");
    if (text_equal(name, (Text){names, (uint32_t)size})) return true;
    names += size + (names[size] == ' ');
  }
  return false;
}

bool path_passes_through(const char *path, const char *names) {
  for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
    if (name_is_among((Text){path, (uint32_t)(slash - path)}, names)) return true;
  }
  return false;
}
