// Rewrites each node, once its children are done, into the form that node.h describes.
#pragma once
#include "syntax/tree/copy.h"

// Adds to `parent` what `node` becomes: itself, another node, several or none.
void normalise_into(Tree *tree, Flaws *flaws, Node *parent, Node *node);

// Each gives what the node becomes, or NULL for nothing.
Node *normalise_precedence(Flaws *flaws, Node *node);
Node *normalise_new(Node *node);
Node *normalise_cast(Node *node);
Node *normalise_function(Tree *tree, Node *node);
Node *normalise_parameter(Tree *tree, Node *node);
Node *normalise_parameters(Tree *tree, Node *node);
Node *normalise_decorator(Tree *tree, Node *node);
Node *normalise_method(Tree *tree, Node *node);
Node *normalise_field(Tree *tree, Node *node);
Node *normalise_class_body(Tree *tree, Node *node);
Node *normalise_class(Node *node);
Node *normalise_import(Tree *tree, Node *node);
Node *normalise_import_alias(Tree *tree, Node *node);
Node *normalise_export(Tree *tree, Node *node);
Node *normalise_namespace(Tree *tree, Node *node);
Node *normalise_jsx(Tree *tree, Node *tag, Node *element);

// For what starts a statement or an arrow function's body: the block that an object literal there really is.
Node *normalise_braces(Tree *tree, Node *node);

// Makes it an ERROR with no children.
Node *node_break(Node *node);
