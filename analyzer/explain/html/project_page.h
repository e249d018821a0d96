// The HTML report: findings by cost, the tree behind each, and the annotated source.
#pragma once
#include "report/report.h"

// The analysis must have kept its facts and its sites.
Writer html_write;
