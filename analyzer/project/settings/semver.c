#include "project/settings/semver.h"

#include <ctype.h>

// A version is one number, with this many bits for each of its three parts.
enum { PART_BITS = 20, PARTS = 3 };

// The versions from `low` up to, and without, `high`.
typedef struct {
  uint64_t low, high;
} Interval;

// A version that may lack its last parts, or have `x` for them.
typedef struct {
  uint64_t low;
  uint32_t parts;
} Partial;

static uint64_t unit_of(uint32_t part) { return (uint64_t)1 << PART_BITS * (PARTS - part); }

// The first version after `version` that differs within its first `parts` parts.
static uint64_t next_after(Partial version, uint32_t parts) {
  return (version.low / unit_of(parts) + 1) * unit_of(parts);
}

static void skip_spaces(const char **at) { *at += strspn(*at, " \t"); }

static bool read_partial(const char **at, Partial *version) {
  *version = (Partial){0};
  *at += strspn(*at, " \tv=");
  for (uint32_t part = 1; part <= PARTS; part++) {
    if (isdigit((uint8_t) * *at)) {
      char *end;
      unsigned long number = strtoul(*at, &end, 10);
      if (number >> PART_BITS) return false;
      *at = end;
      if (version->parts == part - 1) *version = (Partial){version->low + number * unit_of(part), part};
    } else if (**at && strchr("xX*", **at)) {
      ++*at;
    } else {
      return false;
    }
    if (**at != '.') break;
    ++*at;
  }
  if (**at == '-' || **at == '+') *at += strcspn(*at, " \t|"); // A prerelease or a build.
  skip_spaces(at);
  return true;
}

static Interval interval_of(Text sign, Partial version) {
  uint64_t end = next_after(version, version.parts);
  if (text_is(sign, ">=")) return (Interval){version.low, UINT64_MAX};
  if (text_is(sign, ">")) return (Interval){end, UINT64_MAX};
  if (text_is(sign, "<=")) return (Interval){0, end};
  if (text_is(sign, "<")) return (Interval){0, version.low};
  // Below 1.0.0 a caret is stricter than this, but never leaves the major version.
  if (text_is(sign, "^") && version.parts > 1) end = next_after(version, 1);
  if (sign.length && sign.bytes[0] == '~' && version.parts > 2) end = next_after(version, 2);
  return (Interval){version.low, end};
}

// Narrows `allowed` by one comparator, or by one `A - B`.
static bool read_comparator(const char **at, Interval *allowed) {
  Text sign = {*at, (uint32_t)strspn(*at, "<>=^~")};
  *at += sign.length;
  Partial version;
  if (!read_partial(at, &version)) return false;
  Interval interval = interval_of(sign, version);
  if (**at == '-') {
    ++*at;
    if (!read_partial(at, &version)) return false;
    interval.high = next_after(version, version.parts);
  }
  if (interval.low > allowed->low) allowed->low = interval.low;
  if (interval.high < allowed->high) allowed->high = interval.high;
  return true;
}

bool semver_allows_major(const char *range, uint32_t major) {
  bool allows = false;
  for (const char *at = range;; at += strlen("||")) {
    Interval allowed = {major * unit_of(1), (major + 1) * unit_of(1)};
    for (skip_spaces(&at); *at && !starts_with(at, "||");) {
      if (!read_comparator(&at, &allowed)) return false;
    }
    allows |= allowed.low < allowed.high;
    if (!*at) return allows;
  }
}
