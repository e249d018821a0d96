// `Date`, and a clock that is made up: it starts at a fixed time, and moves on at each reading and while the
// event loop waits. Local time is UTC.
#include "run/builtins/primitives.h"
#include "run/interp/jobs.h"

#define CLOCK_START 1700000000000.0
#define CLOCK_TICK 7.125
#define MAX_TIME 8.64e15
#define DAY_LENGTH 86400000.0

typedef enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, MILLISECOND, WEEKDAY, FIELD_COUNT } DateField;

// The calendar repeats every 400 years. Counting years from March puts the leap day last.
static double days_before(double year, double month) {
  double from_march = year * 12 + month - 2, years = floor(from_march / 12), months = from_march - years * 12;
  return years * 365 + floor(years / 4) - floor(years / 100) + floor(years / 400) +
         floor((153 * months + 2) / 5) - 719468;
}

static double clip_time(double time) { return fabs(time) <= MAX_TIME ? trunc(time) + 0.0 : NAN; }

static double join_fields(const double *fields) {
  double days = days_before(fields[YEAR], fields[MONTH]) + fields[DAY] - 1;
  return days * DAY_LENGTH + ((fields[HOUR] * 60 + fields[MINUTE]) * 60 + fields[SECOND]) * 1000 +
         fields[MILLISECOND];
}

static void split_time(double time, double *fields) {
  double days = floor(time / DAY_LENGTH), rest = time - days * DAY_LENGTH;
  double months = floor(days / 30.436875) + 1; // Since 1970: too many by two at most.
  while (days_before(1970, months) > days) months--;
  fields[YEAR] = 1970 + floor(months / 12);
  fields[MONTH] = months - floor(months / 12) * 12;
  fields[DAY] = days - days_before(1970, months) + 1;
  fields[HOUR] = floor(rest / 3600000);
  fields[MINUTE] = fmod(floor(rest / 60000), 60);
  fields[SECOND] = fmod(floor(rest / 1000), 60);
  fields[MILLISECOND] = fmod(rest, 1000);
  fields[WEEKDAY] = days + 4 - floor((days + 4) / 7) * 7;
}

// Milliseconds since the start. The function's `bound` is Date.prototype, whose data is the clock.
static double read_clock(Vm *vm, const Call *call) {
  Object *holder = as_object(call->bound);
  object_touch(&vm->heap, holder);
  // A pin must hold on a faster or slower machine too.
  double pace = program_is_thorough(vm->program) ? 1 + vm->hooks.coins.random(vm) : 1;
  return (*(double *)holder->data += CLOCK_TICK * pace) + clock_now(vm);
}

static Value date_now(Vm *vm, const Call *call) {
  return number_value(CLOCK_START + floor(read_clock(vm, call)));
}
static Value performance_now(Vm *vm, const Call *call) { return number_value(read_clock(vm, call) + 0.0625); }

// Reads `separator`, unless that is 0, and then `count` digits.
static bool read_field(Utf16 text, uint32_t *at, char separator, uint32_t count, double *field) {
  uint32_t start = *at + (separator != 0), number = 0;
  if (start + count > text.length || (separator && text.units[*at] != separator)) return false;
  for (uint32_t i = start; i < start + count; i++) {
    if (digit_value(text.units[i]) >= 10) return false;
    number = number * 10 + digit_value(text.units[i]);
  }
  *field = number;
  *at = start + count;
  return true;
}

// Only the ISO format. V8 accepts many others, so what does not fit is unknown, not invalid.
static bool parse_iso(Utf16 text, double *time) {
  static const struct {
    char separator;
    uint32_t digits;
    double low, high;
  } format[] = {{0, 4, 0, 9999}, {'-', 2, 1, 12}, {'-', 2, 1, 31}, {'T', 2, 0, 23},
                {':', 2, 0, 59}, {':', 2, 0, 59}, {'.', 3, 0, 999}};
  double fields[FIELD_COUNT] = {0, 1, 1}, hours = 0, minutes = 0;
  uint32_t at = 0, count = 0;
  for (; count < WEEKDAY &&
         read_field(text, &at, format[count].separator, format[count].digits, &fields[count]);
       count++)
    if (fields[count] < format[count].low || fields[count] > format[count].high) return false;
  char zone = (char)(count > MINUTE && at < text.length && text.units[at] < 0x80 ? text.units[at] : 0);
  if (zone == 'Z') at++;
  if ((zone == '+' || zone == '-') &&
      !(read_field(text, &at, zone, 2, &hours) && read_field(text, &at, ':', 2, &minutes)))
    return false;
  fields[MONTH]--;
  *time = join_fields(fields) - (zone == '-' ? -1 : 1) * (hours * 60 + minutes) * 60000;
  return count > 0 && count != HOUR + 1 && at == text.length;
}

static Value unknown_time(Vm *vm, const Call *call) { return vm_unknown_result(vm, call, TYPE_DOUBLE); }

static Value date_parse(Vm *vm, const Call *call) {
  Value string = vm_to_string(vm, argument(call, 0));
  double time;
  return is_string(string) && parse_iso(units_of(string), &time) ? number_value(time)
                                                                 : unknown_time(vm, call);
}

// Overwrites the fields from `first` to `last` with the arguments. False if one is unknown.
static bool read_fields(Vm *vm, const Call *call, double *fields, uint32_t first, uint32_t last) {
  for (uint32_t i = 0; first + i <= last && (i == 0 || i < call->count); i++) {
    Value number = vm_to_number(vm, argument(call, i));
    if (!is_number(number)) return false;
    fields[first + i] = trunc(as_number(number));
  }
  return true;
}

static Value date_utc(Vm *vm, const Call *call) {
  double fields[FIELD_COUNT] = {[DAY] = 1};
  if (!read_fields(vm, call, fields, YEAR, MILLISECOND)) return unknown_time(vm, call);
  if (fields[YEAR] >= 0 && fields[YEAR] <= 99) fields[YEAR] += 1900;
  return number_value(clip_time(join_fields(fields)));
}

static Value time_argument(Vm *vm, const Call *call) {
  Value number = vm_to_number(vm, argument(call, 0));
  return is_number(number) ? number_value(clip_time(as_number(number))) : unknown_time(vm, call);
}

static Value date_constructor(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return unknown_string_result(vm, call);
  Native *source = call->count == 0               ? date_now
                   : call->count > 1              ? date_utc
                   : is_string(argument(call, 0)) ? date_parse
                                                  : time_argument;
  bool copies = call->count == 1 && is_kind(argument(call, 0), OBJECT_DATE);
  Value time = copies ? *(const Value *)as_object(argument(call, 0))->data : source(vm, call);
  Object *date = vm_new_builtin(vm, OBJECT_DATE, as_object(call->bound), call->new_target, HOLEY_ELEMENTS);
  *(Value *)object_add_data(&vm->heap, date, sizeof time) = time;
  return object_value(date);
}

static Value date_time(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_DATE)) return wrong_receiver(vm, call, TYPE_DOUBLE);
  return resolved(*(const Value *)as_object(call->self)->data);
}

static Value store_time(Vm *vm, const Call *call, Value time) {
  if (!is_kind(call->self, OBJECT_DATE)) return date_time(vm, call);
  object_touch(&vm->heap, as_object(call->self));
  return *(Value *)as_object(call->self)->data = time;
}

static Value date_set_time(Vm *vm, const Call *call) { return store_time(vm, call, time_argument(vm, call)); }

static Value date_get(Vm *vm, const Call *call) {
  static const double highest[FIELD_COUNT] = {9999, 11, 31, 23, 59, 59, 999, 6};
  Value time = date_time(vm, call);
  if (!is_number(time))
    return unknown_between(vm, hash_mix(seed_of(&vm->heap, time), (uint64_t)call->variant), TYPE_SMI,
                           call->variant == DAY, highest[call->variant]);
  double fields[FIELD_COUNT];
  split_time(as_number(time), fields);
  return number_value(fields[call->variant]);
}

static Value date_set(Vm *vm, const Call *call) {
  Value time = date_time(vm, call);
  if (!is_number(time)) return store_time(vm, call, unknown_time(vm, call));
  double fields[FIELD_COUNT];
  split_time(call->variant == YEAR && isnan(as_number(time)) ? 0 : as_number(time), fields);
  bool known =
      read_fields(vm, call, fields, (uint32_t)call->variant, call->variant <= DAY ? DAY : MILLISECOND);
  return store_time(vm, call, known ? number_value(clip_time(join_fields(fields))) : unknown_time(vm, call));
}

enum { TO_ISO, TO_JSON };

// The variant is the type of the result.
static Value date_unknown(Vm *vm, const Call *call) {
  return (is_kind(call->self, OBJECT_DATE) ? vm_unknown_result : wrong_receiver)(vm, call,
                                                                                 (Types)call->variant);
}

static Value date_to_iso(Vm *vm, const Call *call) {
  Value time = date_time(vm, call);
  if (!is_number(time)) return unknown_string_result(vm, call);
  if (isnan(as_number(time))) return call->variant == TO_JSON ? NULL_VALUE : range_error(vm);
  double fields[FIELD_COUNT];
  split_time(as_number(time), fields);
  Buffer text = {.arena = vm->heap.arena};
  buffer_format(&text, fields[YEAR] >= 0 && fields[YEAR] <= 9999 ? "%04d" : "%+07d", (int)fields[YEAR]);
  buffer_format(&text, "-%02d-%02dT%02d:%02d:%02d.%03dZ", (int)fields[MONTH] + 1, (int)fields[DAY],
                (int)fields[HOUR], (int)fields[MINUTE], (int)fields[SECOND], (int)fields[MILLISECOND]);
  return vm_string(vm, (Text){text.items, text.count});
}

static Value date_to_primitive(Vm *vm, const Call *call) {
  bool wants_number = vm_same(vm, argument(call, 0), key_to_value(&vm->heap, name_key(NAME_NUMBER)));
  Value method = vm_get(vm, call->self, name_key(wants_number ? NAME_VALUE_OF : NAME_TO_STRING));
  return vm_call(vm, method, call->self, NULL, 0);
}

static Value date_zone_offset(Vm *vm, const Call *call) {
  Value time = date_time(vm, call);
  return is_number(time) && isnan(as_number(time)) ? time : smi_value(0);
}

static void install_field_methods(Vm *vm, Object *prototype) {
  static const char *const names[FIELD_COUNT][4] = {
#define FIELD(name) {"get" name, "getUTC" name, "set" name, "setUTC" name}
      FIELD("FullYear"), FIELD("Month"),   FIELD("Date"),         FIELD("Hours"),
      FIELD("Minutes"),  FIELD("Seconds"), FIELD("Milliseconds"), {"getDay", "getUTCDay"},
#undef FIELD
  };
  for (int field = 0; field < FIELD_COUNT; field++)
    for (int i = 0; i < 4 && names[field][i]; i++)
      install_methods(vm, prototype,
                      &(NativeMethod){names[field][i], i < 2 ? date_get : date_set, i >= 2, field}, 1);
}

void install_date(Vm *vm) {
  static const NativeMethod constructor = {"Date", date_constructor, 7, 0};
  static const NativeMethod now = {"now", date_now, 0, 0}, elapsed = {"now", performance_now, 0, 0};
  static const NativeMethod to_primitive = {"Symbol(Symbol.toPrimitive)", date_to_primitive, 1, 0};
  static const NativeMethod statics[] = {{"parse", date_parse, 1, 0}, {"UTC", date_utc, 7, 0}};
  static const NativeMethod methods[] = {
      {"getTime", date_time, 0, 0},
      {"valueOf", date_time, 0, 0},
      {"setTime", date_set_time, 1, 0},
      {"getTimezoneOffset", date_zone_offset, 0, 0},
      {"toISOString", date_to_iso, 0, TO_ISO},
      {"toJSON", date_to_iso, 1, TO_JSON},
      {"getYear", date_unknown, 0, TYPE_SMI},
      {"toString", date_unknown, 0, TYPE_STRING},
      {"toDateString", date_unknown, 0, TYPE_STRING},
      {"toTimeString", date_unknown, 0, TYPE_STRING},
      {"toUTCString", date_unknown, 0, TYPE_STRING},
      {"toGMTString", date_unknown, 0, TYPE_STRING},
      {"toLocaleString", date_unknown, 0, TYPE_STRING},
      {"toLocaleDateString", date_unknown, 0, TYPE_STRING},
      {"toLocaleTimeString", date_unknown, 0, TYPE_STRING},
  };
  Object *prototype = install_object(vm, "Date", NULL), *global = vm->intrinsics[INTRINSIC_GLOBAL];
  object_add_data(&vm->heap, prototype, sizeof(double));
  Object *function = install_class(vm, &constructor, prototype);
  ((Closure *)function->data)->bound = object_value(prototype);
  install_methods(vm, function, statics, COUNT_OF(statics));
  install_bound_methods(vm, function, &now, 1, object_value(prototype));
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_field_methods(vm, prototype);
  install_methods(vm, prototype, &to_primitive, 1);

  Object *performance = install_open_object(vm, global, "performance");
  install_bound_methods(vm, performance, &elapsed, 1, object_value(prototype));
}
