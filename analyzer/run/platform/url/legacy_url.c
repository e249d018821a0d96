// `url.parse`, `url.format` and `url.resolve`. Input that `parse` would have to repair gives an unknown.
#include "run/platform/url/url.h"

enum {
  PROTOCOL,
  SLASHES,
  AUTH,
  HOST,
  PORT,
  HOSTNAME,
  HASH,
  SEARCH,
  QUERY,
  PATHNAME,
  PATH,
  HREF,
  FIELD_COUNT
};

static const char *const fields[FIELD_COUNT] = {"protocol", "slashes",  "auth", "host",
                                                "port",     "hostname", "hash", "search",
                                                "query",    "pathname", "path", "href"};

static const char NAME_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.";

static Value construct_legacy_url(Vm *vm, const Call *call) {
  Value self = is_undefined(call->new_target)
                   ? call->self
                   : object_value(new_instance(vm, call, OBJECT_PLAIN, HOLEY_ELEMENTS));
  if (!is_object(self)) return UNDEFINED;
  bool was_constructing = as_object(self)->flags & OBJECT_CONSTRUCTING;
  object_add_flags(&vm->heap, as_object(self), OBJECT_CONSTRUCTING);
  for (int i = 0; i < FIELD_COUNT; i++) set_named(vm, self, fields[i], NULL_VALUE);
  if (!was_constructing) as_object(self)->flags &= (uint16_t)~OBJECT_CONSTRUCTING;
  return is_undefined(call->new_target) ? UNDEFINED : self;
}

static bool takes_slashes(const char *protocol) {
  static const char *const protocols[] = {"http:", "https:", "ftp:", "gopher:", "file:", "ws:", "wss:"};
  for (size_t i = 0; i < COUNT_OF(protocols); i++)
    if (strcmp(protocol, protocols[i]) == 0) return true;
  return false;
}

// False if a part is unknown.
static bool read_fields(Vm *vm, Value url, Text parts[FIELD_COUNT]) {
  for (int i = 0; i < PATH; i++) {
    Value part = vm_get(vm, url, vm_key(vm, fields[i]));
    if (i == QUERY) part = types_of(part) & TYPE_OBJECT ? querystring_stringify(vm, part) : UNDEFINED;
    parts[i] = text_of("");
    if (is_unknown(part) || (vm_truthy(vm, part) && !known_text(vm, part, &parts[i]))) return false;
  }
  return true;
}

// Adds a part that is not empty, after `prefix` unless it starts with that.
static void add_marked(Buffer *text, const char *prefix, Text part) {
  if (part.length && !starts_with(part.bytes, prefix)) buffer_add_string(text, prefix);
  buffer_add(text, part.bytes, part.length);
}

static Value formatted(Vm *vm, const Call *call, Value url) {
  Text parts[FIELD_COUNT];
  if (is_unknown(url)) return call_unmodelled(vm, call);
  if (!read_fields(vm, url, parts)) return unknown_string_result(vm, call);
  Buffer text = {.arena = vm->heap.arena};
  add_marked(&text, "", parts[PROTOCOL]);
  if (text.count && !ends_with(parts[PROTOCOL].bytes, ":")) buffer_add_char(&text, ':');
  bool has_host = parts[HOST].length || parts[HOSTNAME].length,
       is_file = strcmp(buffer_string(&text), "file:") == 0;
  bool is_rooted = parts[SLASHES].length || (has_host && takes_slashes(buffer_string(&text)));
  if (is_rooted || is_file) buffer_add_string(&text, "//");
  if (has_host && parts[AUTH].length)
    buffer_format(&text, "%s@", percent_encode(vm, parts[AUTH], PATH_SET "/;=@[\\]^|$%&+,").bytes);
  bool is_ipv6 = strchr(parts[HOSTNAME].bytes, ':') && *parts[HOSTNAME].bytes != '[';
  if (parts[HOST].length) {
    add_marked(&text, "", parts[HOST]);
  } else if (has_host) {
    buffer_format(&text, is_ipv6 ? "[%s]" : "%s", parts[HOSTNAME].bytes);
    add_marked(&text, ":", parts[PORT]);
  }
  bool has_marks = text_scan(parts[PATHNAME], 0, "#?") < parts[PATHNAME].length;
  add_marked(&text, is_rooted ? "/" : "",
             has_marks ? percent_encode(vm, parts[PATHNAME], "#?") : parts[PATHNAME]);
  add_marked(&text, "?", parts[SEARCH].length ? parts[SEARCH] : parts[QUERY]);
  add_marked(&text, "#", parts[HASH]);
  return vm_string(vm, text_built(&text));
}

// False unless it is a plain name, with perhaps a user before it and a port after it.
static bool split_authority(Vm *vm, Text authority, Text parts[FIELD_COUNT]) {
  uint32_t start = authority.length;
  while (start > 0 && authority.bytes[start - 1] != '@') start--;
  if (start > 0) parts[AUTH] = percent_decode(vm, text_part(authority, 0, start - 1), false);
  Text host = parts[HOST] = text_lowered(vm, text_part(authority, start, authority.length));
  uint32_t colon = (uint32_t)strspn(host.bytes, NAME_CHARACTERS);
  parts[HOSTNAME] = text_part(host, 0, colon);
  if (colon == host.length) return true;
  parts[PORT] = text_part(host, colon + 1, host.length);
  return host.bytes[colon] == ':' && parts[PORT].length &&
         strspn(parts[PORT].bytes, "0123456789") == parts[PORT].length;
}

static bool needs_repair(Text text) {
  for (uint32_t i = 0; i < text.length; i++)
    if ((uint8_t)text.bytes[i] <= ' ' || strchr("\"'<>\\^`{|}", text.bytes[i])) return true;
  return false;
}

// A part that is absent keeps NULL bytes.
static bool split_url(Vm *vm, Text text, bool slashes_denote_host, Text parts[FIELD_COUNT]) {
  uint32_t at = (uint32_t)strspn(text.bytes, NAME_CHARACTERS);
  at = at > 0 && text.bytes[at] == ':' ? at + 1 : 0;
  if (at) parts[PROTOCOL] = text_lowered(vm, text_part(text, 0, at));
  bool has_slashes = starts_with(text.bytes + at, "//"),
       is_slashed = at && takes_slashes(parts[PROTOCOL].bytes);
  if (needs_repair(text) || (at && !has_slashes) || (!at && has_slashes && strchr(text.bytes, '@')))
    return false;
  if (has_slashes && (at || slashes_denote_host)) {
    parts[SLASHES] = text;
    uint32_t end = text_scan(text, at + 2, "/?#");
    if (!split_authority(vm, text_part(text, at + 2, end), parts)) return false;
    at = end;
  }
  uint32_t mark = text_scan(text, at, "?#"), hash = text_scan(text, at, "#");
  if (hash < text.length) parts[HASH] = text_part(text, hash, text.length);
  if (mark < hash) parts[SEARCH] = text_part(text, mark, hash);
  if (mark < hash) parts[QUERY] = text_part(text, mark + 1, hash);
  if (at < mark) parts[PATHNAME] = text_part(text, at, mark);
  if (at < hash) parts[PATH] = text_part(text, at, hash);
  if (at == mark && is_slashed && parts[HOSTNAME].length) {
    parts[PATHNAME] = text_of("/");
    parts[PATH] = text_of(arena_format(vm->heap.arena, "/%.*s", (int)(hash - at), text.bytes + at));
  }
  return true;
}

// The bound value is the class.
static Value legacy_parse(Vm *vm, const Call *call) {
  Value input = argument(call, 0);
  if (is_object(input) && vm_instance_of(vm, input, call->bound)) return input;
  if (!(types_of(input) & TYPE_STRING))
    return fail_with_code(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE, "ERR_INVALID_ARG_TYPE");
  Text text, parts[FIELD_COUNT] = {0};
  if (!known_text(vm, input, &text) || !split_url(vm, text, vm_truthy(vm, argument(call, 2)), parts))
    return vm_unknown_result(vm, call, TYPE_OBJECT);
  Value url = vm_construct(vm, call->bound, call->bound, NULL, 0);
  for (int i = 0; i < HREF; i++)
    if (parts[i].bytes) set_named(vm, url, fields[i], i == SLASHES ? TRUE_VALUE : vm_string(vm, parts[i]));
  if (vm_truthy(vm, argument(call, 1)))
    set_named(vm, url, "query", querystring_parse(vm, option_of(vm, url, "query")));
  set_named(vm, url, "href", formatted(vm, call, url));
  return url;
}

// The variant says whether it is the method.
static Value legacy_format(Vm *vm, const Call *call) {
  Value url = call->variant ? call->self : argument(call, 0);
  if (is_url(url)) return call->count > 1 ? unknown_string_result(vm, call) : vm_to_string(vm, url);
  if (is_string(url)) url = legacy_parse(vm, &(Call){.arguments = &url, .count = 1, .bound = call->bound});
  return formatted(vm, call, url);
}

// With a whole URL to start from, it agrees with the standard.
static Value legacy_resolve(Vm *vm, const Call *call) {
  Url base, url;
  Text text;
  bool is_known = url_of_value(vm, argument(call, 0), &base) && url_is_special(&base) &&
                  known_text(vm, argument(call, 1), &text) && url_parse(vm, text, &base, &url) == URL_VALID;
  return is_known ? vm_string(vm, url_serialise(vm, &url)) : unknown_string_result(vm, call);
}

void install_legacy_url(Vm *vm, Object *module) {
  static const NativeMethod functions[] = {
      {"parse", legacy_parse, 3, 0}, {"format", legacy_format, 2, false}, {"resolve", legacy_resolve, 2, 0}};
  Object *class =
      install_host_class(vm, module, &(NativeMethod){"Url", construct_legacy_url, 0, 0}, NULL, UNDEFINED);
  install_bound_methods(vm, module, functions, COUNT_OF(functions), object_value(class));
  install_bound_methods(vm, class_prototype(class), &(NativeMethod){"format", legacy_format, 0, true}, 1,
                        object_value(class));
  install_alike(vm, class_prototype(class), "parse resolve resolveObject parseHost", call_unmodelled,
                UNDEFINED);
}
