// A `for...in` that passes over inherited keys becomes a loop over `Object.keys`, which never gathers them.
#include "fix/source/loops.h"

static bool has_comment(const Draft *draft, uint32_t start, uint32_t end) {
  return text_contains(text_between(draft->text, start, end), "/");
}

static bool deletes(const Node *body) {
  EACH_NODE(node, body) {
    if (node->kind == NODE_UNARY && node->op == OP_DELETE) return true;
  }
  return false;
}

// Puts what the guard holds in its place. False if that would lose a comment.
static bool unwrap(Draft *draft, const KeyLoop *loop) {
  const Node *guard = loop->guard, *inner = guard->last;
  Span kept = inner->span;
  // A loop with no braces of its own takes the guard's.
  if (inner->kind == NODE_BLOCK && guard != loop->loop->last)
    kept = (Span){skip_spaces(draft->text, kept.start + 1), skip_spaces_back(draft->text, kept.end - 1)};
  if (kept.start >= kept.end || has_comment(draft, guard->span.start, inner->span.start)) return false;
  Text from = indent_at(draft->text, kept.start), to = indent_at(draft->text, guard->span.start);
  const char *text = reindented(draft, inner, kept, from, to);
  // A line comment at its end would swallow what follows the guard.
  if (!text || (strstr(text, "//") && !ends_line(draft->text, guard->span.end))) return false;
  draft_replace(draft, (Span){guard->span.start, statement_end(draft, guard)}, text);
  return true;
}

// The guard is now always true, unless the loop deletes keys. It stays where it cannot be taken out cleanly.
static bool drop_guard(Draft *draft, const KeyLoop *loop) {
  if (deletes(loop->loop->last)) return false;
  if (loop->form == GUARD_WRAPS) return unwrap(draft, loop);
  const Node *dropped = loop->form == GUARD_SKIPS ? loop->guard : loop->test;
  uint32_t end = skip_spaces(draft->text, dropped->span.end);
  if (loop->form == GUARD_LEADS) {
    if (dropped->flags & IS_PARENTHESISED || !is_at(draft->text, end, "&&")) return false;
    end = skip_spaces(draft->text, end + 2);
  }
  bool has_remark = skip_trailing_comments(draft->text, dropped->span.end) != dropped->span.end;
  if (has_remark || has_comment(draft, dropped->span.start, end)) return false;
  draft_replace(draft, (Span){dropped->span.start, end}, "");
  return true;
}

// For code that is written in ES5, which has no `for...of`.
static bool count_through(Draft *draft, const KeyLoop *loop, const char *listing) {
  const Node *body = loop->loop->last, *subject = loop->object;
  const char *keys = free_name(draft, loop->loop, (const char *[]){"keys", "ownKeys", "ownNames", NULL});
  const char *index =
      free_name(draft, loop->loop, (const char *[]){"i", "j", "k", "index", "keyIndex", NULL});
  uint32_t start =
      skip_spaces(draft->text, skip_spaces(draft->text, skip_word(draft->text, loop->loop->span.start)) + 1);
  if (!keys || !index || has_comment(draft, start, subject->span.start)) return false;
  draft_replace(draft, (Span){start, subject->span.end},
                draft_format(draft, "var %s = 0, %s = %s; %s < %s.length; %s++", index, keys, listing, index,
                             keys, index));
  Lines lines = {0};
  vec_push(draft->arena, &lines,
           draft_format(draft, "%s%s = %s[%s]", loop->loop->flags & IS_VAR ? "var " : "",
                        source_of(draft, loop->key), keys, index));
  if (body->kind == NODE_BLOCK) {
    insert_statements(draft, body, NULL, &lines);
    drop_guard(draft, loop);
    return true;
  }
  // The body gets braces, and lines of its own.
  uint32_t head_end = skip_spaces_back(draft->text, body->span.start);
  if (!ends_at(draft->text, head_end, ")") || has_comment(draft, subject->span.end, body->span.start))
    return false;
  const char *outer = draft_copy(draft, indent_at(draft->text, loop->loop->span.start));
  const char *gap = draft_format(draft, "%s%s%s", draft->newline, outer, draft->indent_unit);
  bool is_bare = loop->form == GUARD_WRAPS && body->last->kind != NODE_BLOCK && !deletes(body) &&
                 !has_comment(draft, body->span.start, body->last->span.start);
  const Node *kept = is_bare ? body->last : body;
  const char *text = reindented(draft, kept, kept->span, indent_at(draft->text, kept->span.start),
                                text_of(gap + strlen(draft->newline)));
  if (!text) return false;
  draft_replace(
      draft, (Span){head_end, body->span.end},
      draft_format(draft, " {%s%s;%s%s%s%s}", gap, lines.items[0], gap, text, draft->newline, outer));
  return true;
}

bool draft_own_keys(Draft *draft, const Repair *repair) {
  KeyLoop loop = key_loop(draft, node_around(draft, repair->place.span, NODE_FOR_EACH));
  if (!loop.loop || loop.form == GUARD_NONE || loop.loop->flags & IS_OF || declares(draft, "Object"))
    return false;
  // `for...in` gives the key a type that indexes the object, and `Object.keys` only a string.
  if (is_checked(draft) && (loop.object->kind == NODE_THIS || !typing_of_member(draft, loop.object, "?").fit))
    return false;
  uint32_t keyword = skip_spaces(draft->text, loop.key->span.end);
  if (!is_at(draft->text, keyword, "in") || skip_spaces(draft->text, keyword + 2) != loop.object->span.start)
    return false;
  // `for...in` takes `null` and `undefined`.
  const char *listing = draft_format(draft, "Object.keys(%s%s)", source_of(draft, loop.object),
                                     is_surely_present(draft, loop.object) ? "" : " || {}");
  draft->outcome.title = "loop over `Object.keys`";
  draft_risk(draft, "a key that a call deletes during the loop is still visited");
  if (!is_modern(draft)) return count_through(draft, &loop, listing);
  draft_replace(draft, (Span){keyword, loop.object->span.end}, draft_format(draft, "of %s", listing));
  drop_guard(draft, &loop);
  return true;
}
