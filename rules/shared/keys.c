#include "rules/shared/keys.h"

#include "os/path.h"

bool key_is_symbol(const char *key) { return starts_with(key, "Symbol("); }

bool key_is_on_primitives(const char *key) {
  static const char *const inherited =
      "__proto__ constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString "
      "valueOf toExponential toFixed toPrecision length anchor at big blink bold charAt charCodeAt "
      "codePointAt concat endsWith fixed fontcolor fontsize includes indexOf isWellFormed italics "
      "lastIndexOf link localeCompare match matchAll normalize padEnd padStart repeat replace replaceAll "
      "search slice small split startsWith strike sub substr substring sup toLocaleLowerCase "
      "toLocaleUpperCase toLowerCase toUpperCase toWellFormed trim trimEnd trimLeft trimRight trimStart";
  return name_is_among(text_of(key), inherited) || (key_is_symbol(key) && strstr(key, "Symbol.iterator"));
}
