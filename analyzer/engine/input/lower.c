// A module's code, and its summary, which the store can supply without a parse.
#include "engine/cache/codec.h"
#include "engine/run.h"
#include "os/fault.h"
#include "project/files/readme.h"

CODEC_KNOWS(SyntaxOptions, 32);
CODEC_KNOWS(Summary, 40);

static Digest content_key(const Module *module) {
  const CompilerOptions *compiler = &module->options.compiler;
  const uint32_t settings[] = {module->language,         module->options.module_kind,
                               compiler->assigns_fields, compiler->experimental_decorators,
                               compiler->target_year,    compiler->keeps_unused_imports,
                               compiler->emits_commonjs};
  Digest key = cache_key("file");
  digest_add_bytes(&key, settings, sizeof settings);
  if (module->options.package_name) digest_add_string(&key, module->options.package_name);
  digest_add_bytes(&key, module->text.bytes, module->text.length);
  return key;
}

static ComponentScripts scripts_of(Arena *arena, const Module *module) {
  if (module->language == LANGUAGE_COMPONENT) return component_scripts(arena, module->text);
  if (module->language == LANGUAGE_README) return readme_scripts(arena, module->text);
  return (ComponentScripts){.code = module->text, .language = module->language};
}

const char *lower_module_code(const Run *run, Module *module) {
  fault_set_activity("parsing %s", module->file->path);
  Arena scratch = {0};
  ComponentScripts scripts = scripts_of(&scratch, module);
  SyntaxOptions options = module->options;
  options.cancelled = run->request->cancelled;
  if (scripts.language == LANGUAGE_JAVASCRIPT) options.compiler = (CompilerOptions){0};
  if (scripts.language == LANGUAGE_TYPESCRIPT) options.dialect = DIALECT_TYPESCRIPT;
  if (scripts.language == LANGUAGE_TSX) options.dialect = DIALECT_TSX;
  CachedFile *file = module->cached;
  if (!file->ir || !digest_equal(file->ir_key, module->key)) {
    arena_free(&file->arena);
    gate_enter(run->gate, scripts.code.length);
    file->ir = syntax_lower(&file->arena, scripts.code, &options);
    gate_leave(run->gate, scripts.code.length);
    file->ir_key = run_is_cancelled(run) ? (Digest){0} : module->key;
  }
  module->ir = file->ir;
  arena_free(&scratch);
  return scripts.problem;
}

// The first of the lowering's problems, and how many follow it.
static const char *describe_problems(Arena *arena, const Module *module) {
  const IrProblem *first = module->ir->problems.items;
  uint32_t count = module->ir->problems.count;
  for (uint32_t i = 1; i < count; i++) {
    if (module->ir->problems.items[i].span.start < first->span.start) first = &module->ir->problems.items[i];
  }
  Buffer reason = {.arena = arena};
  if (first->span.start > 0 || first->span.end > 0) {
    Position position = line_index_position(&module->lines, first->span.start);
    buffer_format(&reason, "%u:%u: ", position.line, position.column);
  }
  buffer_add_string(&reason, first->reason);
  if (count > 1) buffer_format(&reason, " (and %u more)", count - 1);
  return buffer_string(&reason);
}

static void summarise(const Run *run, Arena *arena, Module *module) {
  Summary *summary = module->summary;
  summary->component_problem = lower_module_code(run, module);
  const IrModule *ir = module->ir;
  vec_reserve(arena, &summary->requests, ir->requests.count);
  for (uint32_t i = 0; i < ir->requests.count; i++) {
    const IrRequest *request = &ir->requests.items[i];
    vec_push(arena, &summary->requests,
             (ImportRequest){arena_string(arena, ir->names.texts.items[request->specifier].bytes),
                             request->is_require});
  }
  if (ir->problems.count) summary->syntax_problem = describe_problems(arena, module);
  for (uint32_t i = 0; i < ir->problems.count; i++)
    summary->is_refused_whole |= ir->problems.items[i].span.end == 0;
}

static void code_request(Codec *codec, ImportRequest *request) { codec_string(codec, &request->specifier); }

static void code_summary(Codec *codec, Summary *summary) {
  codec_value(codec, summary, sizeof *summary);
  CODEC_EACH(codec, &summary->requests, code_request);
  codec_string(codec, &summary->component_problem);
  codec_string(codec, &summary->syntax_problem);
}

void summarise_module(const Run *run, Arena *arena, Module *module) {
  if (run->request->cache) module->key = content_key(module);
  if (module->language == LANGUAGE_JSON) return;
  module->summary = ARENA_NEW(arena, Summary);
  Codec stored = codec_reader(arena, store_find(&run->cache->store, module->key));
  if (codec_is_reading(&stored)) {
    code_summary(&stored, module->summary);
  } else {
    summarise(run, arena, module);
  }
}

void keep_summary(Run *run, const Module *module) {
  if (!run->request->cache || !module->summary) return;
  Codec codec = codec_writer(run->arena);
  if (!store_find(&run->cache->store, module->key).bytes) code_summary(&codec, module->summary);
  store_keep(&run->cache->store, module->key, codec_result(&codec));
}
