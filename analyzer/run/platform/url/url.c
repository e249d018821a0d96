// The URL class, and `node:url`.
#include "run/platform/url/url.h"

#include "run/platform/files/files.h"

static const char URL_BRAND[] = "URL";

typedef struct {
  const void *brand;
  const Url *url; // NULL once a part of it is unknown.
  Value params;   // Undefined until they are asked for.
} UrlData;

static UrlData *data_of(Value value) {
  return is_object(value) ? branded_data(as_object(value), URL_BRAND) : NULL;
}

bool is_url(Value value) { return data_of(value) != NULL; }

static UrlOutcome parse_value(Vm *vm, Value value, const Url *base, Url *url) {
  Text text;
  return known_text(vm, value, &text) ? url_parse(vm, text, base, url) : URL_UNKNOWN;
}

bool url_of_value(Vm *vm, Value value, Url *url) {
  return (is_string(value) || is_url(value)) && parse_value(vm, value, NULL, url) == URL_VALID;
}

static void keep_url(Vm *vm, Value object, const Url *url) {
  object_touch(&vm->heap, as_object(object));
  data_of(object)->url = url ? arena_copy(vm->heap.arena, url, sizeof *url) : NULL;
}

static Value with_url(Vm *vm, Object *object, const Url *url) {
  *(UrlData *)object_add_data(&vm->heap, object, sizeof(UrlData)) = (UrlData){.brand = URL_BRAND};
  keep_url(vm, object_value(object), url);
  return object_value(object);
}

static Value new_url(Vm *vm, const Url *url) {
  return with_url(
      vm, vm_new_builtin(vm, OBJECT_HOST, vm->intrinsics[INTRINSIC_URL_PROTOTYPE], UNDEFINED, HOLEY_ELEMENTS),
      url);
}

static UrlOutcome parse_arguments(Vm *vm, const Call *call, Url *url) {
  if (is_undefined(argument(call, 1))) return parse_value(vm, argument(call, 0), NULL, url);
  Url base;
  UrlOutcome outcome = parse_value(vm, argument(call, 1), NULL, &base);
  return outcome == URL_VALID ? parse_value(vm, argument(call, 0), &base, url) : outcome;
}

static Value invalid_url(Vm *vm) {
  return fail_with_code(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE, "ERR_INVALID_URL");
}

static Value construct_url(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return type_error(vm);
  Url url;
  UrlOutcome outcome = parse_arguments(vm, call, &url);
  if (outcome == URL_INVALID) return invalid_url(vm);
  return with_url(vm, new_instance(vm, call, OBJECT_HOST, HOLEY_ELEMENTS),
                  outcome == URL_VALID ? &url : NULL);
}

// `URL.parse`, and with a variant `canParse`.
static Value try_url(Vm *vm, const Call *call) {
  Url url;
  UrlOutcome outcome = parse_arguments(vm, call, &url);
  if (outcome == URL_UNKNOWN)
    return call->variant ? decided_result(vm, call) : vm_unknown_result(vm, call, TYPE_OBJECT | TYPE_NULL);
  if (call->variant) return boolean_value(outcome == URL_VALID);
  return outcome == URL_VALID ? new_url(vm, &url) : NULL_VALUE;
}

typedef enum {
  HREF,
  ORIGIN,
  PROTOCOL,
  USERNAME,
  PASSWORD,
  HOST,
  HOSTNAME,
  PORT,
  PATHNAME,
  SEARCH,
  HASH
} UrlPart;

static Text prefixed(Vm *vm, const char *prefix, Text part) {
  return text_of(part.length ? arena_format(vm->heap.arena, "%s%s", prefix, part.bytes) : "");
}

static Text part_text(Vm *vm, const Url *url, UrlPart part) {
  Arena *arena = vm->heap.arena;
  switch (part) {
    case HREF: return url_serialise(vm, url);
    case ORIGIN:
      if (!url_is_special(url) || text_is(url->scheme, "file")) return text_of("null");
      return text_of(arena_format(arena, "%s://%s", url->scheme.bytes, url_host_and_port(vm, url).bytes));
    case PROTOCOL: return text_of(arena_format(arena, "%s:", url->scheme.bytes));
    case USERNAME: return url->username;
    case PASSWORD: return url->password;
    case HOST: return url_host_and_port(vm, url);
    case HOSTNAME: return prefixed(vm, "", url->host);
    case PORT: return url->port;
    case PATHNAME: return url->path;
    case SEARCH: return prefixed(vm, "?", url->query);
    default: return prefixed(vm, "#", url->fragment);
  }
}

static Value get_part(Vm *vm, const Call *call) {
  const UrlData *data = data_of(call->self);
  if (!data) return wrong_receiver(vm, call, TYPE_STRING);
  return data->url ? vm_string(vm, part_text(vm, data->url, (UrlPart)call->variant))
                   : unknown_string_result(vm, call);
}

static void set_scheme(Vm *vm, Url *url, Text text) {
  Url other;
  const char *sample = arena_format(vm->heap.arena, "%.*s://host", (int)text_scan(text, 0, ":"), text.bytes);
  if (url_parse(vm, text_of(sample), NULL, &other) != URL_VALID ||
      url_is_special(&other) != url_is_special(url))
    return;
  url->scheme = other.scheme;
  url_set_port(vm, url, url->port);
}

// What is not valid is ignored, except as a whole URL.
static UrlOutcome change_part(Vm *vm, Url *url, UrlPart part, Text text) {
  bool has_host = url->host.length && !text_is(url->scheme, "file");
  bool is_opaque = !url->host.bytes && *url->path.bytes != '/';
  uint32_t digits = (uint32_t)strspn(text.bytes, "0123456789");
  switch (part) {
    case HREF: return url_parse(vm, text, NULL, url);
    case PROTOCOL: set_scheme(vm, url, text); break;
    case USERNAME:
    case PASSWORD:
      if (has_host)
        *(part == USERNAME ? &url->username : &url->password) = percent_encode(vm, text, USERINFO_SET);
      break;
    case HOST:
    case HOSTNAME:
      text.length = text_scan(text, 0, "/\\?#");
      if (is_opaque || (part == HOSTNAME && *text.bytes != '[' && text_scan(text, 0, ":") < text.length))
        break;
      return url_set_host(vm, url, text) == URL_UNKNOWN ? URL_UNKNOWN : URL_VALID;
    case PORT:
      if (has_host && (digits || !text.length)) url_set_port(vm, url, text_part(text, 0, digits));
      break;
    case PATHNAME:
      if (!is_opaque) url_set_path(vm, url, text);
      break;
    case SEARCH:
      url->query = (Text){0};
      if (text.length) url_set_query(vm, url, text_part(text, *text.bytes == '?', text.length));
      break;
    case HASH:
      url->fragment = text.length
                          ? percent_encode(vm, text_part(text, *text.bytes == '#', text.length), FRAGMENT_SET)
                          : (Text){0};
      break;
    case ORIGIN: break;
  }
  return URL_VALID;
}

static UrlOutcome assign_part(Vm *vm, Value object, UrlPart part, Value value) {
  Text text;
  bool is_known = known_text(vm, value, &text) && data_of(object)->url;
  Url url = is_known ? *data_of(object)->url : (Url){0};
  UrlOutcome outcome = is_known ? change_part(vm, &url, part, text) : URL_UNKNOWN;
  if (outcome != URL_INVALID) keep_url(vm, object, outcome == URL_VALID ? &url : NULL);
  return outcome;
}

void url_update_query(Vm *vm, Value object, Value query) { assign_part(vm, object, SEARCH, query); }

static void update_params(Vm *vm, const Call *call) {
  const UrlData *data = data_of(call->self);
  Value query =
      data->url ? vm_string(vm, prefixed(vm, "", data->url->query)) : unknown_string_result(vm, call);
  search_params_reset(vm, data->params, query);
}

static Value access_part(Vm *vm, const Call *call) {
  if (call->count == 0 || !is_url(call->self)) return get_part(vm, call);
  if (assign_part(vm, call->self, (UrlPart)call->variant, argument(call, 0)) == URL_INVALID)
    return invalid_url(vm);
  if (is_object(data_of(call->self)->params) && (call->variant == HREF || call->variant == SEARCH))
    update_params(vm, call);
  return UNDEFINED;
}

static Value get_params(Vm *vm, const Call *call) {
  UrlData *data = data_of(call->self);
  if (!data) return wrong_receiver(vm, call, TYPE_OBJECT);
  if (is_undefined(data->params)) {
    object_touch(&vm->heap, as_object(call->self));
    data->params = search_params_new(vm, call->self);
    update_params(vm, call);
  }
  return data->params;
}

const char *path_of_url(Vm *vm, const Url *url) {
  if (!text_is(url->scheme, "file") || url->host.length || strstr(text_lowered(vm, url->path).bytes, "%2f"))
    return NULL;
  Text path = percent_decode(vm, url->path, false);
  return strlen(path.bytes) == path.length ? path.bytes : NULL;
}

Text file_url(Vm *vm, const char *path) {
  return text_of(
      arena_format(vm->heap.arena, "file://%s", percent_encode(vm, text_of(path), PATH_SET "%\\").bytes));
}

static Value file_url_to_path(Vm *vm, const Call *call) {
  Url url;
  UrlOutcome outcome = parse_value(vm, argument(call, 0), NULL, &url);
  if (outcome != URL_VALID) return outcome == URL_INVALID ? invalid_url(vm) : unknown_string_result(vm, call);
  const char *path = path_of_url(vm, &url);
  return path ? vm_string(vm, text_of(path))
              : fail_with_code(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE, "ERR_INVALID_URL_SCHEME");
}

static Value path_to_file_url(Vm *vm, const Call *call) {
  const char *given = known_path(vm, argument(call, 0));
  const char *path = given ? posix_resolve(vm, vm->program->fixtures.directory, given) : NULL;
  if (path && ends_with(given, "/") && !ends_with(path, "/"))
    path = arena_format(vm->heap.arena, "%s/", path);
  Url url;
  return new_url(vm, path && url_parse(vm, file_url(vm, path), NULL, &url) == URL_VALID ? &url : NULL);
}

void install_url_modules(Vm *vm) {
  static const NativeMethod parts[] = {
      {"href", access_part, 0, HREF},         {"origin", access_part, 0, ORIGIN},
      {"protocol", access_part, 0, PROTOCOL}, {"username", access_part, 0, USERNAME},
      {"password", access_part, 0, PASSWORD}, {"host", access_part, 0, HOST},
      {"hostname", access_part, 0, HOSTNAME}, {"port", access_part, 0, PORT},
      {"pathname", access_part, 0, PATHNAME}, {"search", access_part, 0, SEARCH},
      {"searchParams", get_params, 0, 0},     {"hash", access_part, 0, HASH},
  };
  static const NativeMethod methods[] = {{"toString", get_part, 0, HREF}, {"toJSON", get_part, 0, HREF}};
  static const NativeMethod statics[] = {{"parse", try_url, 1, false},
                                         {"canParse", try_url, 1, true},
                                         {"createObjectURL", native_unknown, 1, TYPE_STRING},
                                         {"revokeObjectURL", native_unknown, 1, 0}};
  static const NativeMethod functions[] = {{"fileURLToPath", file_url_to_path, 1, 0},
                                           {"pathToFileURL", path_to_file_url, 1, 0}};
  Object *prototype = vm->intrinsics[INTRINSIC_URL_PROTOTYPE];
  Object *class = install_class(vm, &(NativeMethod){"URL", construct_url, 1, 0}, prototype);
  install_tag(vm, prototype, "URL");
  install_accessors(vm, prototype, parts, COUNT_OF(parts));
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_methods(vm, class, statics, COUNT_OF(statics));
  install_search_params(vm);
  install_querystring(vm);
  Object *module = install_open_object(vm, vm->intrinsics[INTRINSIC_HOST_MODULES], "url");
  install_value(vm, module, "URL", object_value(class));
  install_value(vm, module, "URLSearchParams", global_named(vm, "URLSearchParams"));
  install_methods(vm, module, functions, COUNT_OF(functions));
  install_legacy_url(vm, module);
}
