// Declares each rule's descriptor and page, so that the build fails unless the list, the rules and the pages
// agree.
#pragma once
#include "rules/rule.h"

#define RULE(name)               \
  extern const Rule rule_##name; \
  extern const char manual_of_##name[];
#include "rules/registry.def"
#undef RULE

// Defines a rule, given `.field = value` for every field of Rule but `manual`, which is docs/rules/ID.md.
// Leaving one out is a compile error.
#define DEFINE_RULE(name, id, level, summary, causes, check, label_access, prices, claim, cure, traits) \
  const Rule rule_##name = {.manual = manual_of_##name,                                                 \
                            id,                                                                         \
                            level,                                                                      \
                            summary,                                                                    \
                            causes,                                                                     \
                            check,                                                                      \
                            label_access,                                                               \
                            prices,                                                                     \
                            claim,                                                                      \
                            cure,                                                                       \
                            traits}

#define CAUSE_BIT(kind) (UINT64_C(1) << (kind))
#define PRICES(...) ((const Price[]){__VA_ARGS__, PRICE_COUNT})
#define NO_PRICES ((const Price[]){PRICE_COUNT})
// Most rules that report splits quote these.
#define SPLIT_PRICES PRICE_LOAD_2_MAPS, PRICE_LOAD_4_MAPS, PRICE_LOAD_5_MAPS
