// The URL standard's parser and serialiser.
#include <ctype.h>

#include "run/platform/url/url.h"

Text percent_encode(Vm *vm, Text text, const char *set) {
  Buffer result = {.arena = vm->heap.arena};
  for (uint32_t i = 0; i < text.length; i++) {
    uint8_t byte = (uint8_t)text.bytes[i];
    if (byte < ' ' || byte > '~' || strchr(set, byte)) {
      buffer_add(&result, (char[]){'%', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]}, 3);
    } else {
      buffer_add_char(&result, (char)byte);
    }
  }
  return text_built(&result);
}

// 0 beyond the end.
static uint8_t byte_at(Text text, uint32_t at) { return at < text.length ? (uint8_t)text.bytes[at] : 0; }

Text percent_decode(Vm *vm, Text text, bool plus_is_space) {
  Buffer result = {.arena = vm->heap.arena};
  for (uint32_t i = 0; i < text.length; i++) {
    uint32_t byte = byte_at(text, i), high = digit_value(byte_at(text, i + 1)),
             low = digit_value(byte_at(text, i + 2));
    if (byte == '+' && plus_is_space) byte = ' ';
    if (byte == '%' && high < 16 && low < 16) {
      byte = high << 4 | low;
      i += 2;
    }
    buffer_add_char(&result, (char)byte);
  }
  return text_built(&result);
}

// NULL for a scheme that is not special.
static const char *default_port(Text scheme) {
  static const char *const schemes[][2] = {{"http", "80"}, {"https", "443"}, {"ws", "80"},
                                           {"wss", "443"}, {"ftp", "21"},    {"file", ""}};
  for (size_t i = 0; i < COUNT_OF(schemes); i++)
    if (text_is(scheme, schemes[i][0])) return schemes[i][1];
  return NULL;
}

bool url_is_special(const Url *url) { return default_port(url->scheme) != NULL; }

static const char *slashes_of(const Url *url) { return url_is_special(url) ? "/\\" : "/"; }

static bool is_slash(const Url *url, Text text, uint32_t at) {
  return at < text.length && text_scan(text_part(text, at, at + 1), 0, slashes_of(url)) == 0;
}

static bool consists_of(Text text, const char *characters) {
  for (uint32_t i = 0; i < text.length; i++)
    if (!text.bytes[i] || !strchr(characters, text.bytes[i])) return false;
  return true;
}

static const char DIGITS[] = "0123456789";

// Whether it is numbers between separators, none of them with a leading zero. Gives how many.
static uint32_t count_plain_numbers(Text text, const char *separator, int radix, long low, long high) {
  uint32_t count = 0;
  for (uint32_t start = 0, end; start <= text.length; start = end + 1) {
    end = text_scan(text, start, separator);
    if (end == start) continue;
    char *stop;
    long number = strtol(text.bytes + start, &stop, radix);
    if (stop != text.bytes + end || number < low || number > high ||
        (text.bytes[start] == '0' && end > start + 1))
      return NONE;
    count++;
  }
  return count;
}

static UrlOutcome check_ipv6(Text host) {
  if (host.length < 4 || host.bytes[host.length - 1] != ']') return URL_INVALID;
  Text address = text_part(host, 1, host.length - 1);
  if (!consists_of(address, "0123456789abcdef:.")) return URL_INVALID;
  uint32_t count = count_plain_numbers(address, ":", 16, 1, UINT16_MAX);
  const char *gap = strstr(host.bytes, "::");
  return (gap ? count <= 6 && !strstr(gap + 1, "::") : count == 8) ? URL_VALID : URL_UNKNOWN;
}

static UrlOutcome check_domain(Text host) {
  if (strlen(host.bytes) < host.length || text_scan(host, 0, " #%/:<>?@[\\]^|") < host.length)
    return URL_INVALID;
  uint32_t last = 0;
  for (uint32_t i = 0; i < host.length; i++) {
    if (byte_at(host, i) > '~') return URL_UNKNOWN;
    if (byte_at(host, i) < ' ') return URL_INVALID;
    if (host.bytes[i] == '.' && i + 1 < host.length) last = i + 1;
  }
  bool is_address =
      isdigit(byte_at(host, last)) && consists_of(text_part(host, last, host.length), "0123456789abcdefx.");
  bool is_plain = count_plain_numbers(host, ".", 10, 0, UINT8_MAX) == 4 && !ends_with(host.bytes, ".");
  return is_address && !is_plain ? URL_UNKNOWN : URL_VALID;
}

bool url_set_port(Vm *vm, Url *url, Text digits) {
  if (!consists_of(digits, DIGITS)) return false;
  double port = strtod(arena_copy(vm->heap.arena, digits.bytes, digits.length), NULL);
  if (port > UINT16_MAX) return false;
  url->port = text_of(digits.length ? arena_format(vm->heap.arena, "%u", (unsigned)port) : "");
  if (url_is_special(url) && text_is(url->port, default_port(url->scheme))) url->port = text_of("");
  return true;
}

UrlOutcome url_set_host(Vm *vm, Url *url, Text input) {
  bool is_ipv6 = byte_at(input, 0) == '[', is_file = text_is(url->scheme, "file");
  uint32_t colon = text_scan(input, is_ipv6 ? text_scan(input, 0, "]") : 0, ":");
  Url changed = *url;
  Text host = text_part(input, 0, colon);
  if (colon < input.length &&
      (is_file || colon == 0 || !url_set_port(vm, &changed, text_part(input, colon + 1, input.length))))
    return URL_INVALID;
  UrlOutcome outcome;
  if (is_ipv6 || url_is_special(url)) {
    host = text_lowered(vm, percent_decode(vm, host, false));
    outcome = is_ipv6 ? check_ipv6(host) : host.length || is_file ? check_domain(host) : URL_INVALID;
  } else {
    outcome = text_scan(host, 0, " #/:<>?@[\\]^|") < host.length ? URL_INVALID : URL_VALID;
  }
  changed.host = is_file && text_is(host, "localhost") ? text_of("") : percent_encode(vm, host, "");
  if (outcome == URL_VALID) *url = changed;
  return outcome;
}

static UrlOutcome set_authority(Vm *vm, Url *url, Text input) {
  uint32_t start = input.length;
  while (start > 0 && input.bytes[start - 1] != '@') start--;
  if (start > 0) {
    if (start == input.length || text_is(url->scheme, "file")) return URL_INVALID;
    uint32_t colon = text_scan(text_part(input, 0, start - 1), 0, ":");
    url->username = percent_encode(vm, text_part(input, 0, colon), USERINFO_SET);
    if (colon < start - 1)
      url->password = percent_encode(vm, text_part(input, colon + 1, start - 1), USERINFO_SET);
  }
  return url_set_host(vm, url, text_part(input, start, input.length));
}

static uint32_t without_last_segment(const char *path, uint32_t length) {
  while (length > 0 && path[--length] != '/') continue;
  return length;
}

// The path becomes `folder`, and then these segments.
static void set_segments(Vm *vm, Url *url, Text folder, Text input) {
  Buffer path = {.arena = vm->heap.arena};
  buffer_add(&path, folder.bytes, folder.length);
  for (uint32_t start = 0, end; start <= input.length; start = end + 1) {
    end = text_scan(input, start, slashes_of(url));
    Text segment = percent_encode(vm, text_part(input, start, end), PATH_SET),
         plain = percent_decode(vm, segment, false);
    bool is_dots = text_is(plain, ".") || text_is(plain, "..");
    if (text_is(plain, "..")) path.count = without_last_segment(path.items, path.count);
    if (!is_dots || end == input.length) buffer_add_char(&path, '/');
    if (!is_dots) buffer_add(&path, segment.bytes, segment.length);
  }
  url->path = text_built(&path);
}

void url_set_path(Vm *vm, Url *url, Text input) {
  url->path = text_of("");
  if (input.length || url_is_special(url))
    set_segments(vm, url, url->path, text_part(input, is_slash(url, input, 0), input.length));
}

void url_set_query(Vm *vm, Url *url, Text input) {
  url->query = percent_encode(vm, input, url_is_special(url) ? QUERY_SET "'" : QUERY_SET);
}

static Text cleaned(Vm *vm, Text input) {
  Buffer result = {.arena = vm->heap.arena};
  while (input.length && byte_at(input, input.length - 1) <= ' ') input.length--;
  for (uint32_t i = 0; i < input.length; i++) {
    uint8_t byte = byte_at(input, i);
    if (byte != '\t' && byte != '\n' && byte != '\r' && (result.count || byte > ' '))
      buffer_add_char(&result, (char)byte);
  }
  return text_built(&result);
}

// 0 if it starts with none.
static uint32_t scheme_length(Text input) {
  uint32_t length = 0;
  while (isalnum(byte_at(input, length)) || (byte_at(input, length) && strchr("+-.", byte_at(input, length))))
    length++;
  return isalpha(byte_at(input, 0)) && byte_at(input, length) == ':' ? length : 0;
}

// Cuts off the query and the fragment.
static Text take_suffixes(Vm *vm, Url *url, Text input) {
  uint32_t hash = text_scan(input, 0, "#"), mark = text_scan(input, 0, "?#");
  if (hash < input.length)
    url->fragment = percent_encode(vm, text_part(input, hash + 1, input.length), FRAGMENT_SET);
  if (mark < hash) url_set_query(vm, url, text_part(input, mark + 1, hash));
  return text_part(input, 0, mark);
}

static UrlOutcome parse_from_authority(Vm *vm, Url *url, Text rest) {
  uint32_t start = 2;
  if (url_is_special(url) && !text_is(url->scheme, "file"))
    for (start = 0; is_slash(url, rest, start);) start++;
  uint32_t end = text_scan(rest, start, slashes_of(url));
  url_set_path(vm, url, text_part(rest, end, rest.length));
  return set_authority(vm, url, text_part(rest, start, end));
}

static UrlOutcome parse_relative(Vm *vm, Url *url, Text rest, const Url *base) {
  bool is_opaque = !base->host.bytes && byte_at(base->path, 0) != '/';
  if (is_opaque && (rest.length || url->query.bytes || !url->fragment.bytes)) return URL_INVALID;
  Url own = *url;
  *url = *base;
  url->fragment = own.fragment;
  if (rest.length || own.query.bytes) url->query = own.query;
  if (is_slash(url, rest, 0)) {
    url_set_path(vm, url, rest);
  } else if (rest.length) {
    set_segments(vm, url, text_part(base->path, 0, without_last_segment(base->path.bytes, base->path.length)),
                 rest);
  }
  return URL_VALID;
}

UrlOutcome url_parse(Vm *vm, Text input, const Url *base, Url *url) {
  input = cleaned(vm, input);
  uint32_t length = scheme_length(input);
  if (!length && !base) return URL_INVALID;
  Text none = text_of(""), scheme = length ? text_lowered(vm, text_part(input, 0, length)) : base->scheme;
  *url = (Url){.scheme = scheme, .username = none, .password = none, .port = none, .path = none};
  Text rest = take_suffixes(vm, url, text_part(input, length ? length + 1 : 0, input.length));
  if (is_slash(url, rest, 0) && is_slash(url, rest, 1)) return parse_from_authority(vm, url, rest);
  if (!length || (base && url_is_special(url) && text_equal(scheme, base->scheme)))
    return parse_relative(vm, url, rest, base);
  if (text_is(scheme, "file")) {
    url->host = none;
  } else if (url_is_special(url)) {
    return parse_from_authority(vm, url, rest);
  } else if (!is_slash(url, rest, 0)) {
    url->path = percent_encode(vm, rest, "");
    return URL_VALID;
  }
  url_set_path(vm, url, rest);
  return URL_VALID;
}

static void add_part(Buffer *text, const char *before, Text part) {
  if (!part.bytes) return;
  buffer_add_string(text, before);
  buffer_add(text, part.bytes, part.length);
}

Text url_host_and_port(Vm *vm, const Url *url) {
  Buffer text = {.arena = vm->heap.arena};
  add_part(&text, "", url->host);
  if (url->port.length) add_part(&text, ":", url->port);
  return text_built(&text);
}

Text url_serialise(Vm *vm, const Url *url) {
  Buffer text = {.arena = vm->heap.arena};
  add_part(&text, "", url->scheme);
  add_part(&text, url->host.bytes ? "://" : ":", url->username);
  if (url->password.length) add_part(&text, ":", url->password);
  add_part(&text, url->username.length || url->password.length ? "@" : "", url_host_and_port(vm, url));
  add_part(&text, !url->host.bytes && starts_with(url->path.bytes, "//") ? "/." : "", url->path);
  add_part(&text, "?", url->query);
  add_part(&text, "#", url->fragment);
  return text_built(&text);
}
