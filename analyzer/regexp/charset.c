#include "regexp/charset.h"

#include <string.h>

enum { A_WITH_RING = 0xC5 };

static const CharRange digits[] = {{'0', '9'}};
static const CharRange spaces[] = {{'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680},
                                   {0x2000, 0x200A}, {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F},
                                   {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};
// The last two count only where Unicode case folding applies.
static const CharRange word[] = {{'0', '9'}, {'A', 'Z'},       {'_', '_'},
                                 {'a', 'z'}, {LONG_S, LONG_S}, {KELVIN_SIGN, KELVIN_SIGN}};

// Properties, by their ASCII members: pairs of a first and a last character.
static const struct {
  const char *names, *pairs;
} properties[] = {
    {" L Letter Alpha Alphabetic LC Cased_Letter ID_Start IDS XID_Start XIDS Script=Latin sc=Latin ", "AZaz"},
    {" Lu Uppercase_Letter Upper Uppercase ", "AZ"},
    {" Ll Lowercase_Letter Lower Lowercase ", "az"},
    {" N Number Nd Decimal_Number ", "09"},
    {" ID_Continue IDC XID_Continue XIDC ", "09AZ__az"},
    {" P Punctuation ", "!#%*,/:;?@[]__{{}}"},
    {" S Symbol ", "$$++<>^^``||~~"},
    {" Pc Connector_Punctuation ", "__"},
    {" Pd Dash_Punctuation ", "--"},
    {" Sc Currency_Symbol ", "$$"},
    {" Z Separator Zs Space_Separator ", "  "},
    {" White_Space space ", "\t\r  "},
    {" Emoji Emoji_Component ", "##**09"},
    {" Diacritic ", "^^``"},
    {" M Mark Mn Nonspacing_Mark Mc Me Lt Lm Lo Nl No Cf Extended_Pictographic Emoji_Presentation "
     "Emoji_Modifier Emoji_Modifier_Base Default_Ignorable_Code_Point ",
     ""},
};

bool utf16_equal(Utf16 left, Utf16 right) {
  return left.length == right.length &&
         (left.length == 0 || memcmp(left.units, right.units, left.length * sizeof *left.units) == 0);
}

static bool in_ranges(const CharRange *ranges, size_t count, uint32_t code_point) {
  for (size_t i = 0; i < count; i++)
    if (code_point >= ranges[i].first && code_point <= ranges[i].last) return true;
  return false;
}

bool regexp_is_space(uint32_t code_point) { return in_ranges(spaces, COUNT_OF(spaces), code_point); }

static void add_ascii(CharSet *set, uint32_t first, uint32_t last) {
  for (uint32_t c = first; c <= last && c < ASCII_END; c++) set->ascii[c / 64] |= (uint64_t)1 << (c % 64);
}

static bool lists(const CharSet *set, uint32_t code_point) {
  if (code_point < ASCII_END) return set->ascii[code_point / 64] >> (code_point % 64) & 1;
  return in_ranges(set->ranges.items, set->ranges.count, code_point);
}

void charset_add_range(Arena *arena, CharSet *set, uint32_t first, uint32_t last) {
  add_ascii(set, first, last);
  if (last >= ASCII_END)
    vec_push(arena, &set->ranges, (CharRange){first < ASCII_END ? ASCII_END : first, last});
}

static void add_sorted(Arena *arena, CharSet *set, const CharRange *ranges, size_t count, bool negated) {
  uint32_t gap = 0;
  for (size_t i = 0; i < count; i++) {
    if (negated) charset_add_range(arena, set, gap, ranges[i].first - 1);
    if (!negated) charset_add_range(arena, set, ranges[i].first, ranges[i].last);
    gap = ranges[i].last + 1;
  }
  if (negated) charset_add_range(arena, set, gap, LAST_CODE_POINT);
}

void charset_add_escape(Arena *arena, CharSet *set, uint32_t letter, uint32_t flags) {
  bool negated = letter < 'a';
  switch (letter | 0x20) {
    case 'd': add_sorted(arena, set, digits, COUNT_OF(digits), negated); break;
    case 's': add_sorted(arena, set, spaces, COUNT_OF(spaces), negated); break;
    default: add_sorted(arena, set, word, COUNT_OF(word) - (folds_unicode(flags) ? 0 : 2), negated);
  }
}

bool charset_add_property(CharSet *set, Utf16 name, bool negated) {
  char spaced[48] = " ";
  if (name.length + 3 > sizeof spaced) return false;
  for (uint32_t i = 0; i < name.length; i++)
    spaced[i + 1] = (char)(name.units[i] > ' ' && name.units[i] < ASCII_END ? name.units[i] : '?');
  spaced[name.length + 1] = ' ';
  for (size_t i = 0; i < COUNT_OF(properties); i++) {
    if (!strstr(properties[i].names, spaced)) continue;
    CharSet members = {0};
    for (const char *pair = properties[i].pairs; *pair; pair += 2)
      add_ascii(&members, (uint8_t)pair[0], (uint8_t)pair[1]);
    for (int half = 0; half < 2; half++)
      set->ascii[half] |= negated ? ~members.ascii[half] : members.ascii[half];
    set->is_partial = true;
    return true;
  }
  return false;
}

static void add_twins(Arena *arena, CharSet *set, uint32_t letter, uint32_t twin) {
  if (!lists(set, letter) && !lists(set, letter ^ 0x20) && !lists(set, twin)) return;
  add_ascii(set, letter, letter);
  charset_add_range(arena, set, twin, twin);
}

void charset_ignore_case(Arena *arena, CharSet *set, uint32_t flags) {
  set->folds_ranges = set->ranges.count > 0;
  if (folds_unicode(flags)) {
    add_twins(arena, set, 's', LONG_S);
    add_twins(arena, set, 'k', KELVIN_SIGN);
  }
  uint64_t capitals = (set->ascii[1] | set->ascii[1] >> 32) & 0x07FFFFFE;
  set->ascii[1] |= capitals | capitals << 32;
}

RegexpOutcome charset_test(const CharSet *set, uint32_t code_point) {
  bool listed = lists(set, code_point);
  if (!listed && set->folds_ranges && code_point >= ASCII_END && !is_caseless(code_point)) {
    uint32_t upper = change_case(code_point, true), lower = change_case(code_point, false);
    listed = upper != NONE && (lists(set, upper) || lists(set, lower));
    // Many letters have a third form, but in Latin-1 only the one that is also a unit of length.
    if (!listed && (upper > UINT8_MAX || upper == A_WITH_RING)) return REGEXP_UNDECIDED;
  }
  if (!listed && set->is_partial && code_point >= ASCII_END) return REGEXP_UNDECIDED;
  return listed != set->is_negated ? REGEXP_MATCH : REGEXP_NO_MATCH;
}
