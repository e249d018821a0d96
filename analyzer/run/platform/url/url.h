// URLs and query strings.
#pragma once
#include "run/platform/bytes/encoding.h"

// A URL as the WHATWG standard has it. Each part is encoded, and has no delimiter. The host, query and
// fragment have NULL bytes when absent.
typedef struct {
  Text scheme, username, password, host, port, path, query, fragment;
} Url;

typedef enum { URL_VALID, URL_INVALID, URL_UNKNOWN } UrlOutcome;

// url_parse.c

// What is percent-encoded in each part, besides controls and all that is not ASCII.
#define FRAGMENT_SET " \"<>`"
#define QUERY_SET " \"#<>"
#define PATH_SET QUERY_SET "?`{}"
#define USERINFO_SET PATH_SET "/:;=@[\\]^|"
#define COMPONENT_SET USERINFO_SET "$%&+,"

Text percent_encode(Vm *vm, Text text, const char *set);
// The bytes that it stands for. A malformed escape stays as it is.
Text percent_decode(Vm *vm, Text text, bool plus_is_space);

bool url_is_special(const Url *url);
// `base` may be NULL. A host that needs IDNA, or an address that is not in its usual form, is unknown.
UrlOutcome url_parse(Vm *vm, Text input, const Url *base, Url *url);
// A host, and perhaps a port. The URL is changed only if they are valid.
UrlOutcome url_set_host(Vm *vm, Url *url, Text input);
bool url_set_port(Vm *vm, Url *url, Text digits);
void url_set_path(Vm *vm, Url *url, Text input);
void url_set_query(Vm *vm, Url *url, Text input);
Text url_host_and_port(Vm *vm, const Url *url);
Text url_serialise(Vm *vm, const Url *url);

// url.c

bool is_url(Value value);
// Of a URL object or a string. False if it is unknown or invalid.
bool url_of_value(Vm *vm, Value value, Url *url);
// NULL unless it is a `file:` URL of a path.
const char *path_of_url(Vm *vm, const Url *url);
Text file_url(Vm *vm, const char *path);
// For its URLSearchParams, which has changed.
void url_update_query(Vm *vm, Value object, Value query);

// pairs.c: URLSearchParams and Headers.

// The parameters of `url`, which follow its query.
Value search_params_new(Vm *vm, Value url);
// `query` is a string, which may be unknown.
void search_params_reset(Vm *vm, Value params, Value query);
void install_search_params(Vm *vm);
void install_headers(Vm *vm);

// querystring.c

// Names and values in turn.
Values query_split(Vm *vm, Text query, Text separator, Text equals);
Value querystring_parse(Vm *vm, Value query);
Value querystring_stringify(Vm *vm, Value record);
void install_querystring(Vm *vm);

// legacy_url.c

void install_legacy_url(Vm *vm, Object *module);
