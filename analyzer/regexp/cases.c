// Upper and lower case in the common alphabets, and the blocks of Unicode that have no case.
#include "regexp/regexp.h"

// Capitals whose small letter lies `distance` further on. At a distance of 1 the two take turns.
static const struct {
  uint16_t first, last, distance;
} capitals[] = {{'A', 'Z', 32},      {0xC0, 0xD6, 32},   {0xD8, 0xDE, 32},    {0x100, 0x12E, 1},
                {0x132, 0x136, 1},   {0x139, 0x147, 1},  {0x14A, 0x176, 1},   {0x179, 0x17D, 1},
                {0x386, 0x386, 38},  {0x388, 0x38A, 37}, {0x38C, 0x38C, 64},  {0x38E, 0x38F, 63},
                {0x391, 0x3A1, 32},  {0x3A4, 0x3AB, 32}, {0x400, 0x40F, 80},  {0x410, 0x42F, 32},
                {0x460, 0x480, 1},   {0x48A, 0x4BE, 1},  {0x1E00, 0x1E94, 1}, {0x1EA0, 0x1EFE, 1},
                {0xFF21, 0xFF3A, 32}};

// The surrogates among them are those of emoji and of ideographs.
static const struct {
  uint32_t first, last;
} caseless[] = {{0, '@'},         {'[', '`'},       {'{', 0xB4},        {0xB6, 0xBF},     {0xD7, 0xD7},
                {0xF7, 0xF7},     {0x2B0, 0x344},   {0x590, 0x109F},    {0x1100, 0x139F}, {0x2000, 0x2125},
                {0x2190, 0x24B5}, {0x24EA, 0x2BFF}, {0x2E00, 0xA63F},   {0xAC00, 0xD7FF}, {0xD83C, 0xFAFF},
                {0xFB1D, 0xFF20}, {0xFF5B, 0xFFFF}, {0x1F000, 0x10FFFF}};

bool is_caseless(uint32_t code_point) {
  for (size_t i = 0; i < COUNT_OF(caseless) && caseless[i].first <= code_point; i++)
    if (code_point <= caseless[i].last) return true;
  return false;
}

uint32_t change_case(uint32_t code_point, bool to_upper) {
  for (size_t i = 0; i < COUNT_OF(capitals) && capitals[i].first <= code_point; i++) {
    uint32_t first = capitals[i].first, distance = capitals[i].distance;
    bool is_small = distance == 1 ? (code_point - first) % 2 : code_point > capitals[i].last;
    uint32_t capital = is_small ? code_point - distance : code_point;
    if (capital >= first && capital <= capitals[i].last) return to_upper ? capital : capital + distance;
  }
  return is_caseless(code_point) ? code_point : NONE;
}
