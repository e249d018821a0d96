// What keyed accesses, enumerations and copies cost. Call these after the verdict.
#pragma once
#include "cost/model.h"
#include "facts/operations.h"

typedef struct {
  Price price; // PRICE_COUNT if it is not slow.
  double heat; // How often it takes the slow path.
  Cost total;
} OperationCost;

OperationCost operation_cost(const Facts *facts, const Operation *operation);
