// The prices of V8's slow paths. The figures are in prices.def.
#pragma once

typedef enum {
#define PRICE(name, slowdown, weight) PRICE_##name,
#include "cost/prices.def"
#undef PRICE
  PRICE_COUNT
} Price;

double price_slowdown(Price price);
double price_weight(Price price);
