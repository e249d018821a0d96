#include "engine/cache.h"

#include "base/hash.h"

// An editor's runs may take turns between parts of a project.
enum { MAX_IDLE_RUNS = 16 };

struct CachedFile {
  Arena arena; // Owns `ir`.
  const IrModule *ir;
  uint64_t fingerprint; // Of the code and the options.
  uint32_t idle_runs;
};

struct EngineCache {
  Arena arena;
  Names paths;
  Vec(CachedFile *) files; // By id in `paths`.
};

EngineCache *engine_cache_new(void) {
  Arena arena = {0};
  EngineCache *cache = ARENA_NEW(&arena, EngineCache);
  cache->arena = arena;
  return cache;
}

void engine_cache_free(EngineCache *cache) {
  if (!cache) return;
  for (uint32_t i = 0; i < cache->files.count; i++) arena_free(&cache->files.items[i]->arena);
  Arena arena = cache->arena;
  arena_free(&arena);
}

void cache_begin_run(EngineCache *cache) {
  for (uint32_t i = 0; i < cache->files.count; i++) {
    CachedFile *file = cache->files.items[i];
    if (!file->ir || ++file->idle_runs <= MAX_IDLE_RUNS) continue;
    arena_free(&file->arena);
    file->ir = NULL;
  }
}

CachedFile *cache_file(EngineCache *cache, const char *path) {
  uint32_t id = names_intern(&cache->arena, &cache->paths, text_of(path));
  if (id == cache->files.count) vec_push(&cache->arena, &cache->files, ARENA_NEW(&cache->arena, CachedFile));
  cache->files.items[id]->idle_runs = 0;
  return cache->files.items[id];
}

static uint64_t fingerprint_of(Text code, const SyntaxOptions *options) {
  const CompilerOptions *compiler = &options->compiler;
  const uint32_t settings[] = {options->dialect,         options->module_kind,
                               compiler->assigns_fields, compiler->experimental_decorators,
                               compiler->target_year,    compiler->keeps_unused_imports};
  uint64_t hash = hash_bytes(code.bytes, code.length);
  for (size_t i = 0; i < COUNT_OF(settings); i++) hash = hash_mix(hash, settings[i]);
  return hash;
}

const IrModule *cache_lower(CachedFile *file, Text code, const SyntaxOptions *options) {
  uint64_t fingerprint = fingerprint_of(code, options);
  if (file->ir && file->fingerprint == fingerprint) return file->ir;
  arena_free(&file->arena);
  file->fingerprint = fingerprint;
  file->ir = syntax_lower(&file->arena, code, options);
  return file->ir;
}
