// The prices of V8's slow paths. The figures are in prices.def.
#pragma once

typedef enum {
#define PRICE(name, slowdown, time) PRICE_##name,
#include "cost/prices.def"
#undef PRICE
  PRICE_COUNT
} Price;

double price_slowdown(Price price);
// The nanoseconds that one slow execution adds.
double price_time(Price price);
