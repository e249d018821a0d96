// This stands at the top of Tree-sitter's runtime, so that it allocates through parser_memory.c.
#pragma once
#include <stddef.h>

void *parser_malloc(size_t size);
void *parser_calloc(size_t count, size_t size);
void *parser_realloc(void *bytes, size_t size);
void parser_free(void *bytes);

#define ts_malloc parser_malloc
#define ts_calloc parser_calloc
#define ts_realloc parser_realloc
#define ts_free parser_free
