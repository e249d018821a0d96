#include "cost/prices.h"

static const struct {
  double slowdown, time;
} PRICES[] = {
#define PRICE(name, slowdown, time) {slowdown, time},
#include "cost/prices.def"
#undef PRICE
};

double price_slowdown(Price price) { return PRICES[price].slowdown; }
double price_time(Price price) { return PRICES[price].time; }
