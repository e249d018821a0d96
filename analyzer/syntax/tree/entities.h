// The character references of JSX: `&amp;`, `&#38;`, `&#x26;`.
#pragma once
#include "syntax/tree/node.h"

uint32_t intern_jsx_text(Tree *tree, Text text);
