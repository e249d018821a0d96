// TextEncoder, TextDecoder, `string_decoder`, `atob` and `btoa`.
#include "run/platform/bytes/encoding.h"

enum { BYTE_ORDER_MARK = 0xFEFF };

static const char DECODER_BRAND[] = "Decoder";

typedef struct {
  const void *brand;
  Value held;
  Encoding encoding;
  bool is_fatal, keeps_mark, has_begun;
} Decoder;

static Decoder *decoder_of(Vm *vm, Value value) {
  Decoder *decoder = is_object(value) ? branded_data(as_object(value), DECODER_BRAND) : NULL;
  if (decoder) object_touch(&vm->heap, as_object(value));
  return decoder;
}

static Value with_decoder(Vm *vm, Object *object, Decoder decoder) {
  decoder.brand = DECODER_BRAND;
  *(Decoder *)object_add_data(&vm->heap, object, sizeof decoder) = decoder;
  return object_value(object);
}

static Value construct_encoder(Vm *vm, const Call *call) {
  return is_undefined(call->new_target) ? type_error(vm)
                                        : object_value(new_instance(vm, call, OBJECT_HOST, HOLEY_ELEMENTS));
}

static Value encode(Vm *vm, const Call *call) {
  Value string = is_undefined(argument(call, 0)) ? empty_string(vm) : vm_to_string(vm, argument(call, 0));
  Text raw;
  if (!encode_string(vm, string, ENCODING_UTF8, &raw)) return vm_unknown_result(vm, call, TYPE_OBJECT);
  Bytes bytes = allocate_bytes(vm, raw.length);
  bytes_write(&vm->heap, bytes, raw.bytes);
  return byte_array_new(vm, INTRINSIC_UINT8_ARRAY_PROTOTYPE, bytes);
}

static Value encode_into(Vm *vm, const Call *call) {
  Bytes bytes;
  if (!view_bytes(argument(call, 1), &bytes))
    return is_unknown(argument(call, 1)) ? vm_unknown_result(vm, call, TYPE_OBJECT) : type_error(vm);
  Text raw;
  if (!encode_string(vm, argument(call, 0), ENCODING_UTF8, &raw)) {
    if (charge_bytes(vm, bytes.length)) bytes_forget(&vm->heap, bytes, vm_call_seed(vm, call));
    return vm_unknown_result(vm, call, TYPE_OBJECT);
  }
  uint32_t count = clamp_position(raw.length, bytes.length);
  while (count > 0 && (uint8_t)raw.bytes[count] >> 6 == 2) count--;
  bytes_write(&vm->heap, bytes_part(bytes, 0, count), raw.bytes);
  Object *result = vm_new_object(vm, 2, STEP_BUILTIN);
  define_named(vm, result, "read", number_value(utf16_length(text_part(raw, 0, count))));
  define_named(vm, result, "written", number_value(count));
  return object_value(result);
}

// The web's `latin1` and `ascii` are Windows-1252, which like all its other encodings gives unknown text.
static Value construct_text_decoder(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return type_error(vm);
  Encoding encoding = encoding_of(vm, argument(call, 0));
  Decoder decoder = {.encoding = encoding <= ENCODING_UTF16 ? encoding : ENCODING_UNKNOWN,
                     .is_fatal = vm_truthy(vm, option_of(vm, argument(call, 1), "fatal")),
                     .keeps_mark = vm_truthy(vm, option_of(vm, argument(call, 1), "ignoreBOM"))};
  return with_decoder(vm, new_instance(vm, call, OBJECT_HOST, HOLEY_ELEMENTS), decoder);
}

static uint32_t count_replacements(Value string) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < as_string(string)->length; i++)
    count += as_string(string)->units[i] == REPLACEMENT_CHARACTER;
  return count;
}

// Whether the text has a replacement character that the chunk did not spell out.
static bool is_malformed(Vm *vm, Value text, Value chunk) {
  static const char spelt[] = "\xEF\xBF\xBD";
  uint32_t count = count_replacements(text);
  Bytes bytes;
  Text raw;
  if (count && (view_bytes(chunk, &bytes) || array_buffer_bytes(chunk, &bytes)) &&
      known_bytes(vm, bytes, &raw)) {
    for (uint32_t i = 0; count && i + strlen(spelt) <= raw.length; i++)
      count -= memcmp(raw.bytes + i, spelt, strlen(spelt)) == 0;
  }
  return count > 0;
}

static Value decode(Vm *vm, const Call *call) {
  Decoder *decoder = decoder_of(vm, call->self);
  if (!decoder) return wrong_receiver(vm, call, TYPE_STRING);
  Value chunk = argument(call, 0);
  if (!is_undefined(chunk) && !(types_of(chunk) & TYPE_OBJECT)) return type_error(vm);
  bool goes_on = vm_truthy(vm, option_of(vm, argument(call, 1), "stream"));
  Value text =
      is_undefined(chunk) ? empty_string(vm) : decode_chunk(vm, &decoder->held, chunk, decoder->encoding);
  if (!goes_on) text = vm_concat(vm, text, decode_chunk(vm, &decoder->held, UNDEFINED, decoder->encoding));
  bool is_first = !decoder->has_begun;
  decoder->has_begun = goes_on && (!is_first || !is_string(text) || as_string(text)->length > 0);
  if (!is_string(text) || as_string(text)->length == 0) return text;
  if (decoder->is_fatal && decoder->encoding == ENCODING_UTF8 && is_malformed(vm, text, chunk))
    return fail_with_code(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE, "ERR_ENCODING_INVALID_ENCODED_DATA");
  bool drops_mark = is_first && !decoder->keeps_mark && as_string(text)->units[0] == BYTE_ORDER_MARK;
  return substring_of(vm, text, drops_mark, as_string(text)->length);
}

enum { ENCODING, FATAL, IGNORE_BOM };

static Value decoder_setting(Vm *vm, const Call *call) {
  const Decoder *decoder = decoder_of(vm, call->self);
  if (!decoder) return wrong_receiver(vm, call, TYPE_ANY);
  if (call->variant != ENCODING)
    return boolean_value(call->variant == FATAL ? decoder->is_fatal : decoder->keeps_mark);
  if (decoder->encoding == ENCODING_UNKNOWN) return unknown_string_result(vm, call);
  return name_value(vm, decoder->encoding == ENCODING_UTF8 ? "utf-8" : "utf-16le");
}

// It works on the `this` of an heir too.
static Value construct_string_decoder(Vm *vm, const Call *call) {
  Encoding encoding = encoding_of(vm, argument(call, 0));
  if (encoding == ENCODING_INVALID)
    return fail_with_code(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE, "ERR_UNKNOWN_ENCODING");
  bool constructs = !is_undefined(call->new_target);
  Value self = constructs ? object_value(new_instance(vm, call, OBJECT_PLAIN, HOLEY_ELEMENTS)) : call->self;
  if (!is_kind(self, OBJECT_PLAIN) || as_object(self)->data) return UNDEFINED;
  set_named(vm, self, "encoding", name_value(vm, encoding_name(encoding)));
  with_decoder(vm, as_object(self), (Decoder){.encoding = encoding});
  return constructs ? self : UNDEFINED;
}

// The variant says whether it is `end`.
static Value decoder_write(Vm *vm, const Call *call) {
  Decoder *decoder = decoder_of(vm, call->self);
  if (!decoder) return wrong_receiver(vm, call, TYPE_STRING);
  Value text = is_undefined(argument(call, 0)) ? empty_string(vm) : argument(call, 0);
  if (!is_string(text)) text = decode_chunk(vm, &decoder->held, text, decoder->encoding);
  return call->variant ? vm_concat(vm, text, decode_chunk(vm, &decoder->held, UNDEFINED, decoder->encoding))
                       : text;
}

// The variant says whether it is `btoa`.
static Value recode_base64(Vm *vm, const Call *call) {
  Value string = vm_to_string(vm, argument(call, 0));
  Text raw;
  if (!encode_string(vm, string, call->variant ? ENCODING_LATIN1 : ENCODING_BASE64, &raw))
    return unknown_string_result(vm, call);
  for (uint32_t i = 0; i < as_string(string)->length; i++) {
    uint16_t unit = as_string(string)->units[i];
    bool is_base64 = digit_value(unit) < 36 || (unit > 0 && unit < 0x80 && strchr("+/= \t\n\f\r", unit));
    if (call->variant ? unit > UINT8_MAX : !is_base64) return vm_fail(vm, INTRINSIC_ERROR_PROTOTYPE);
  }
  return decode_raw(vm, raw, call->variant ? ENCODING_BASE64 : ENCODING_LATIN1);
}

static Object *install_web_class(Vm *vm, const NativeMethod *constructor) {
  Object *prototype = install_tagged(vm, constructor->name, NULL);
  install_value(vm, host_module(vm, "util"), constructor->name,
                object_value(install_class(vm, constructor, prototype)));
  return prototype;
}

void install_text_coders(Vm *vm) {
  static const NativeMethod encoding[] = {{"encode", encode, 0, 0}, {"encodeInto", encode_into, 2, 0}};
  static const NativeMethod settings[] = {{"encoding", decoder_setting, 0, ENCODING},
                                          {"fatal", decoder_setting, 0, FATAL},
                                          {"ignoreBOM", decoder_setting, 0, IGNORE_BOM}};
  static const NativeMethod writing[] = {{"write", decoder_write, 1, false}, {"end", decoder_write, 1, true}};
  static const NativeMethod base64[] = {{"atob", recode_base64, 1, false}, {"btoa", recode_base64, 1, true}};
  Object *encoder = install_web_class(vm, &(NativeMethod){"TextEncoder", construct_encoder, 0, 0});
  install_methods(vm, encoder, encoding, COUNT_OF(encoding));
  install_value(vm, encoder, "encoding", name_value(vm, "utf-8"));
  Object *decoder = install_web_class(vm, &(NativeMethod){"TextDecoder", construct_text_decoder, 0, 0});
  install_methods(vm, decoder, &(NativeMethod){"decode", decode, 0, 0}, 1);
  install_getters(vm, decoder, settings, COUNT_OF(settings));
  Object *module = install_open_object(vm, vm->intrinsics[INTRINSIC_HOST_MODULES], "string_decoder");
  Object *class = install_host_class(
      vm, module, &(NativeMethod){"StringDecoder", construct_string_decoder, 1, 0}, NULL, UNDEFINED);
  install_methods(vm, class_prototype(class), writing, COUNT_OF(writing));
  install_methods(vm, vm->intrinsics[INTRINSIC_GLOBAL], base64, COUNT_OF(base64));
}
