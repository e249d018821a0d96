#include "cost/prices.h"

static const struct {
  double slowdown, weight;
} PRICES[] = {
#define PRICE(name, slowdown, weight) {slowdown, weight},
#include "cost/prices.def"
#undef PRICE
};

double price_slowdown(Price price) { return PRICES[price].slowdown; }
double price_weight(Price price) { return PRICES[price].weight; }
