// Places where a grammar takes valid code for other code, mostly with no error. Each check adds a respelling
// to the flaws, with which the file is parsed again.
#pragma once
#include "syntax/tree/copy.h"

// `function` is the innermost function or method around the word, or NULL.
void check_await_name(Tree *tree, Flaws *flaws, Span name, const Node *function);
void check_operator_word(Tree *tree, Flaws *flaws, const Node *node, const Node *function);
// For the first name in the head of a `for...of`.
void check_let_name(Tree *tree, Flaws *flaws, Span name);
// For a `<` that was not taken to open the type arguments of a call.
void check_angle_bracket(Tree *tree, Flaws *flaws, uint32_t offset, bool is_token);
void check_comment(Tree *tree, Flaws *flaws, Span comment);
void check_parenthesised_type(Tree *tree, Flaws *flaws, const Node *parentheses, Span type);
// For a node whose children are done.
void check_node(Tree *tree, Flaws *flaws, const Node *node);
