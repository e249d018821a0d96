// A JSX element becomes its type and an object literal of props, as the automatic runtime receives them.
#include "syntax/tree/entities.h"
#include "syntax/tree/literal.h"
#include "syntax/tree/normalise.h"

static Node *element_type(Tree *tree, Node *tag) {
  NodeKind kind = tag->first ? tag->first->kind : NODE_ERASED;
  if (kind == NODE_ERASED || kind == NODE_JSX_ATTRIBUTE || kind == NODE_JSX_EXPRESSION) {
    return node_new(tree, NODE_ERROR, tag->span); // The runtime's Fragment, which is unknown.
  }
  Node *type = node_shift(tag);
  Node *base = type;
  while (base->kind == NODE_MEMBER) base = base->first;
  if (base->name == NONE) return type;
  Text text = tree_name_text(tree, base->name);
  bool is_intrinsic = (text.bytes[0] >= 'a' && text.bytes[0] <= 'z') || memchr(text.bytes, '-', text.length);
  if (base == type && (is_intrinsic || kind == NODE_NAME)) base->kind = NODE_STRING;
  return type;
}

static Node *attribute_entry(Tree *tree, Node *attribute) {
  if (attribute->kind == NODE_JSX_EXPRESSION) {
    return attribute->first && attribute->first->kind == NODE_SPREAD ? attribute->first : NULL;
  }
  if (attribute->kind != NODE_JSX_ATTRIBUTE || attribute->first->kind != NODE_NAME) return NULL;
  Node *name = node_shift(attribute);
  Node *value = node_shift(attribute);
  if (value && value->kind == NODE_JSX_EXPRESSION) value = value->first;
  return node_of(tree, NODE_PAIR, attribute->span, name,
                 value ? value : node_new(tree, NODE_TRUE, name->span));
}

// Space that touches a line end is dropped, and lines are joined by one space.
static void add_text(Tree *tree, Node *children, Span span) {
  if (span.start >= span.end) return;
  Text text = tree_text(tree, span);
  Buffer value = {.arena = tree->arena};
  for (uint32_t at = 0, end = 0; at < text.length; at = end) {
    bool has_line_end = false;
    for (; end < text.length && is_space(text.bytes[end]); end++) has_line_end |= !is_blank(text.bytes[end]);
    if (end == at) end++;
    if (!has_line_end) buffer_add(&value, text.bytes + at, end - at);
    if (has_line_end && at > 0 && end < text.length) buffer_add_char(&value, ' ');
  }
  if (value.count == 0) return;
  node_append(children,
              node_named(tree, NODE_STRING, span, intern_jsx_text(tree, (Text){value.items, value.count})));
}

// Text is what lies between the other children.
static Node *element_children(Tree *tree, const Node *tag, Node *element) {
  Span inside = {tag->span.end, element->span.end - 1};
  while (inside.end > inside.start && tree->source.bytes[inside.end] != '<') inside.end--;
  Node *children = node_new(tree, NODE_ARRAY, element->span);
  for (Node *child; (child = node_shift(element));) {
    add_text(tree, children, (Span){inside.start, child->span.start});
    inside.start = child->span.end;
    if (child->kind == NODE_JSX_EXPRESSION) child = child->first;
    if (child) node_append(children, child);
  }
  add_text(tree, children, inside);
  if (!children->first) return NULL;
  children->flags = IS_GENERATED;
  return children->first->next || children->first->kind == NODE_SPREAD ? children : children->first;
}

Node *normalise_jsx(Tree *tree, Node *tag, Node *element) {
  if (tag->kind != NODE_JSX_TAG) return node_break(element);
  Span span = element ? element->span : tag->span;
  Node *props = node_new(tree, NODE_OBJECT, tag->span);
  Node *jsx = node_of(tree, NODE_JSX, span, element_type(tree, tag), props);
  for (Node *attribute; (attribute = node_shift(tag));) {
    Node *entry = attribute_entry(tree, attribute);
    if (!entry) continue;
    bool is_key = entry->kind == NODE_PAIR && text_is(tree_name_text(tree, entry->first->name), "key");
    node_append(is_key ? jsx : props, is_key ? entry->last : entry);
  }
  Node *children = element ? element_children(tree, tag, element) : NULL;
  if (children) {
    Node *name = node_named(tree, NODE_NAME, children->span, tree_intern(tree, text_of("children")));
    node_append(props, node_of(tree, NODE_PAIR, children->span, name, children));
  }
  return jsx;
}
