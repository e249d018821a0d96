// TypeScript's tree of a file, in the form that analyzer/syntax/tree/node.h describes and print_reading.c prints.
import ts from 'typescript';

const K = ts.SyntaxKind;

const BINARY = {
  '+': 'ADD', '-': 'SUBTRACT', '*': 'MULTIPLY', '/': 'DIVIDE', '%': 'REMAINDER', '**': 'POWER', '&': 'BIT_AND',
  '|': 'BIT_OR', '^': 'BIT_XOR', '<<': 'SHIFT_LEFT', '>>': 'SHIFT_RIGHT', '>>>': 'SHIFT_UNSIGNED', '==': 'EQUAL',
  '!=': 'NOT_EQUAL', '===': 'SAME', '!==': 'NOT_SAME', '<': 'LESS', '<=': 'LESS_EQUAL', '>': 'GREATER',
  '>=': 'GREATER_EQUAL', instanceof: 'INSTANCEOF', in: 'HAS',
};
const LOGICAL = { '&&': 'JUMP_IF_FALSE', '||': 'JUMP_IF_TRUE', '??': 'JUMP_IF_NOT_NULLISH' };
const UNARY = { '+': 'ADD', '-': 'SUBTRACT', '!': 'NOT', '~': 'BIT_NOT' };
const UPDATE = { '++': 'ADD', '--': 'SUBTRACT' };

/** A node for TypeScript's `at`. Children may be missing, or lists. */
const make = (at, label, ...children) => ({ at, label, children: children.flat().filter(Boolean) });
const flag = (name, isSet) => (isSet ? ` ${name}` : '');
const has = (node, kind) => node.modifiers?.some((modifier) => modifier.kind === kind) ?? false;
const read = (node) => node && READERS[node.kind](node);
const readAll = (nodes) => nodes.map(read);
const wrap = (label, node) => node && make(node, label, read(node));
const empty = (node) => make(node, 'EMPTY');
const operand = (node) => read(node.expression);
// A lone surrogate is kept as three bytes, none of which decodes.
const named = (node, kind, text = node.text) => make(node, `${kind} ${text.replace(/\p{Surrogate}/gu, '\uFFFD'.repeat(3))}`);
const key = (node) => (ts.isIdentifier(node) ? named(node, 'NAME') : read(node));
const defaultName = (node) => named(node, 'IDENTIFIER', 'default');
const constant = (node, name, value) => make(node, 'VARIABLES lexical', make(node, 'DECLARATOR', name, value));
const withDefault = (target, value) => (value ? make(target.at, 'DEFAULT', target, read(value)) : target);
const decorators = (node) => (node.modifiers ?? []).filter(ts.isDecorator).map((each) => wrap('DECORATOR', each.expression));
const isNothing = ({ label, children }) => label === 'EMPTY' || (label === 'EXPORT_LIST' && children.length === 0);
const statements = (nodes) => nodes.map(statement).filter((each) => !isNothing(each));
const optional = (node) => flag('optional', node.questionDotToken);
const substitutions = (node) => make(node, 'TEMPLATE', (node.templateSpans ?? []).map((span) => wrap('SUBSTITUTION', span.expression)));
const argumentsOf = (node) => node.arguments && make(node, 'ARGUMENTS', readAll(node.arguments));
const isAssignment = (node) => ts.isBinaryExpression(node) && node.operatorToken.kind === K.EqualsToken;

/** What is assigned to. TypeScript keeps a pattern as a literal. */
function target(node) {
  if (ts.isArrayLiteralExpression(node)) return make(node, 'ARRAY_PATTERN', node.elements.map(target));
  if (ts.isObjectLiteralExpression(node)) return make(node, 'OBJECT_PATTERN', node.properties.map(target));
  if (ts.isSpreadElement(node) || ts.isSpreadAssignment(node)) return make(node, 'REST', target(node.expression));
  if (ts.isPropertyAssignment(node)) return make(node, 'PAIR', key(node.name), target(node.initializer));
  if (ts.isShorthandPropertyAssignment(node)) {
    return make(node, 'PAIR', key(node.name), withDefault(read(node.name), node.objectAssignmentInitializer));
  }
  return isAssignment(node) ? withDefault(target(node.left), node.right) : read(node);
}

function binding(node) {
  if (node.dotDotDotToken) return wrap('REST', node.name);
  const bound = withDefault(read(node.name), node.initializer);
  return ts.isObjectBindingPattern(node.parent) ? make(node, 'PAIR', key(node.propertyName ?? node.name), bound) : bound;
}

function binary(node) {
  const operator = ts.tokenToString(node.operatorToken.kind);
  if (operator === '=') return make(node, 'ASSIGN', target(node.left), read(node.right));
  const [left, right] = [read(node.left), read(node.right)];
  if (operator === ',') return make(node, 'SEQUENCE', left.label === 'SEQUENCE' && left.at === node.left ? left.children : left, right);
  if (operator in BINARY) return make(node, `BINARY ${BINARY[operator]}`, left, right);
  if (operator in LOGICAL) return make(node, `LOGICAL ${LOGICAL[operator]}`, left, right);
  const plain = operator.slice(0, -1);
  return make(node, `COMPOUND_ASSIGN ${BINARY[plain] ?? LOGICAL[plain]}`, left, right);
}

function prefixed(node) {
  const operator = ts.tokenToString(node.operator);
  return make(node, operator in UPDATE ? `UPDATE ${UPDATE[operator]} prefix` : `UNARY ${UNARY[operator]}`, read(node.operand));
}

function func(node, name, more = '') {
  const parameters = node.parameters.filter((each) => each.name.text !== 'this').map((each) => {
    const isProperty = each.modifiers?.some((modifier) => !ts.isDecorator(modifier));
    return make(each, `PARAMETER${flag('property', isProperty)}`, binding(each));
  });
  const label = `FUNCTION${flag('async', has(node, K.AsyncKeyword))}${flag('star', node.asteriskToken)}${more}`;
  return make(node, label, name, make(node, 'PARAMETERS', parameters), read(node.body));
}

function method(node) {
  if (!node.body) return undefined;
  const isStatic = has(node, K.StaticKeyword);
  const isConstructor = ts.isConstructorDeclaration(node);
  const label = `METHOD${flag('static', isStatic)}${flag('get', ts.isGetAccessor(node))}${flag('set', ts.isSetAccessor(node))}`;
  const isQuoted = isConstructor && node.getChildren().some(ts.isStringLiteral);
  const name = isConstructor ? named(node, isQuoted ? 'STRING' : 'NAME', 'constructor') : key(node.name);
  return make(node, label + flag('constructor', isConstructor && !isStatic), name, func(node), decorators(node), node.parameters.flatMap(decorators));
}

function field(node) {
  const isAmbient = has(node, K.DeclareKeyword) || has(node, K.AbstractKeyword);
  const isStored = has(node, K.AccessorKeyword) && !isAmbient;
  const name = isStored ? named(node, 'PRIVATE_NAME', `#${node.name.getText()} accessor storage`) : key(node.name);
  const label = `FIELD${flag('static', has(node, K.StaticKeyword))}${flag('ambient', isAmbient)}`;
  return make(node, label, name, wrap('INITIALISER', node.initializer), decorators(node));
}

function klass(node, name, more = '') {
  const base = node.heritageClauses?.find((clause) => clause.token === K.ExtendsKeyword)?.types[0];
  const members = readAll(node.members).filter(Boolean);
  const isConstructor = (member) => member.label === 'METHOD constructor';
  const body = make(node, 'CLASS_BODY', members.filter(isConstructor), members.filter((member) => !isConstructor(member)));
  return make(node, `CLASS${more}`, name, wrap('HERITAGE', base), body, decorators(node));
}

function declarationFlags({ flags }, awaits) {
  const kind = flags & ts.NodeFlags.BlockScoped;
  return flag('async', awaits || kind === ts.NodeFlags.AwaitUsing) + (kind ? ' lexical' : ' var') + flag('using', kind & ts.NodeFlags.Using);
}

function forEach(node) {
  const head = node.initializer;
  const [declared] = head.declarations ?? [];
  const flags = declared ? declarationFlags(head, node.awaitModifier) : flag('async', node.awaitModifier);
  const bound = declared ? [read(declared.name), read(declared.initializer)] : target(head);
  return make(node, `FOR_EACH${flags}${flag('of', ts.isForOfStatement(node))}`, bound, operand(node), statement(node.statement));
}

function statement(node) {
  if (!node) return undefined;
  if (has(node, K.DeclareKeyword)) return empty(node);
  const result = read(node);
  if (!has(node, K.ExportKeyword) || result.label === 'EMPTY') return result;
  return make(node, `EXPORT${flag('default', has(node, K.DefaultKeyword))}`, result);
}

const specifiers = (list) => list.elements.filter((each) => !each.isTypeOnly).map((each) => make(each, 'SPECIFIER', read(each.propertyName), read(each.name)));
const bindings = (node) => node && (node.elements ? specifiers(node) : wrap('NAMESPACE_SPECIFIER', node.name));

function importDeclaration(node) {
  const { name, namedBindings, isTypeOnly } = node.importClause ?? {};
  if (isTypeOnly) return empty(node);
  return make(node, 'IMPORT', name && make(name, 'SPECIFIER', defaultName(name), read(name)), bindings(namedBindings), read(node.moduleSpecifier));
}

function exportAssignment(node) {
  if (node.isExportEquals) return wrap('EXPORT_ASSIGN', node.expression);
  return make(node, 'EXPORT default', constant(node, defaultName(node), operand(node)));
}

function namespace(node) {
  if (!node.body || !ts.isIdentifier(node.name)) return empty(node);
  const inner = ts.isModuleBlock(node.body) ? statements(node.body.statements) : [namespace(node.body)];
  if (inner.every(({ label }) => label === 'EMPTY')) return empty(node);
  return make(node, 'NAMESPACE', read(node.name), make(node, 'BLOCK', ts.isModuleBlock(node.body) ? inner : make(node, 'EXPORT', inner)));
}

function decoded(text) {
  return text.replace(/&#?\w+;/g, (entity) => {
    const { outputText } = ts.transpileModule(`<a b="${entity}" />`, { fileName: 'a.tsx', compilerOptions: { jsx: ts.JsxEmit.React } });
    return ts.createSourceFile('a.js', outputText, ts.ScriptTarget.Latest).statements.at(-1).expression.arguments[1].properties[0].initializer.text;
  });
}

function jsxChild(node) {
  if (!ts.isJsxText(node)) return read(node);
  const text = node.text.replace(/^[ \t]*[\r\n][ \t\r\n]*|[ \t]*[\r\n][ \t\r\n]*$/g, '').replace(/[ \t]*[\r\n][ \t\r\n]*/g, ' ');
  return text ? named(node, 'STRING', decoded(text)) : undefined;
}

function jsxType(name) {
  return ts.isJsxNamespacedName(name) || /^[a-z]|-/.test(name.text ?? '') ? named(name, 'STRING', name.getText()) : read(name);
}

function jsxValue({ name, initializer }) {
  if (!initializer) return make(name, 'TRUE');
  return ts.isStringLiteral(initializer) ? named(initializer, 'STRING', decoded(initializer.text.replace(/\r\n?/g, '\n'))) : read(initializer);
}

function jsx(node, tag) {
  const attributes = tag?.attributes.properties ?? [];
  const isKey = (each) => each.name?.text === 'key';
  const props = attributes.filter((each) => !isKey(each))
    .map((each) => (each.name ? make(each, 'PAIR', named(each, 'NAME', each.name.getText()), jsxValue(each)) : wrap('SPREAD', each.expression)));
  const children = (node.children ?? []).map(jsxChild).filter(Boolean);
  const value = children.length > 1 || children[0]?.label === 'SPREAD' ? make(node, 'ARRAY', children) : children[0];
  if (value) props.push(make(node, 'PAIR', named(node, 'NAME', 'children'), value));
  return make(node, 'JSX', tag ? jsxType(tag.tagName) : make(node, 'ERROR'), make(node, 'OBJECT', props), attributes.filter(isKey).map(jsxValue));
}

const leaf = (label) => (node) => make(node, label);
const holder = (label) => (node) => make(node, label, operand(node));
const nothing = () => undefined;

const READERS = {
  [K.Identifier]: (node) => named(node, 'IDENTIFIER'),
  [K.PrivateIdentifier]: (node) => named(node, 'PRIVATE_NAME'),
  [K.QualifiedName]: (node) => make(node, 'MEMBER', read(node.left), key(node.right)),
  [K.ThisKeyword]: leaf('THIS'),
  [K.SuperKeyword]: leaf('SUPER'),
  [K.ImportKeyword]: leaf('IMPORT_KEYWORD'),
  [K.NullKeyword]: leaf('NULL'),
  [K.TrueKeyword]: leaf('TRUE'),
  [K.FalseKeyword]: leaf('FALSE'),
  [K.MetaProperty]: (node) => make(node, { target: 'NEW_TARGET', meta: 'IMPORT_META' }[node.name.text] ?? 'IMPORT_KEYWORD'),
  [K.NumericLiteral]: (node) => make(node, `NUMBER ${Number(node.text)}`),
  [K.BigIntLiteral]: leaf('BIGINT'),
  [K.StringLiteral]: (node) => named(node, 'STRING'),
  [K.NoSubstitutionTemplateLiteral]: (node) => named(node, 'STRING'),
  [K.RegularExpressionLiteral]: leaf('REGEXP'),
  [K.TemplateExpression]: substitutions,
  [K.TaggedTemplateExpression]: (node) => make(node, 'CALL', read(node.tag), substitutions(node.template)),
  [K.ArrayLiteralExpression]: (node) => make(node, 'ARRAY', readAll(node.elements)),
  [K.ObjectLiteralExpression]: (node) => make(node, 'OBJECT', readAll(node.properties)),
  [K.PropertyAssignment]: (node) => make(node, 'PAIR', key(node.name), read(node.initializer)),
  [K.ShorthandPropertyAssignment]: (node) => make(node, 'PAIR', key(node.name), read(node.name)),
  [K.ComputedPropertyName]: holder('COMPUTED'),
  [K.SpreadElement]: holder('SPREAD'),
  [K.SpreadAssignment]: holder('SPREAD'),
  [K.OmittedExpression]: leaf('HOLE'),
  [K.PropertyAccessExpression]: (node) => make(node, `MEMBER${optional(node)}`, operand(node), key(node.name)),
  [K.ElementAccessExpression]: (node) => make(node, `SUBSCRIPT${optional(node)}`, operand(node), read(node.argumentExpression)),
  [K.CallExpression]: (node) => make(node, `CALL${optional(node)}`, operand(node), argumentsOf(node)),
  [K.NewExpression]: (node) => make(node, 'NEW', operand(node), argumentsOf(node)),
  [K.PrefixUnaryExpression]: prefixed,
  [K.PostfixUnaryExpression]: (node) => make(node, `UPDATE ${UPDATE[ts.tokenToString(node.operator)]}`, read(node.operand)),
  [K.DeleteExpression]: holder('UNARY DELETE'),
  [K.TypeOfExpression]: holder('UNARY TYPEOF'),
  [K.VoidExpression]: holder('UNARY UNDEFINED'),
  [K.AwaitExpression]: holder('AWAIT'),
  [K.YieldExpression]: (node) => make(node, `YIELD${flag('star', node.asteriskToken)}`, operand(node)),
  [K.BinaryExpression]: binary,
  [K.ConditionalExpression]: (node) => make(node, 'CONDITIONAL', read(node.condition), read(node.whenTrue), read(node.whenFalse)),
  [K.ParenthesizedExpression]: operand,
  [K.AsExpression]: operand,
  [K.SatisfiesExpression]: operand,
  [K.NonNullExpression]: operand,
  [K.TypeAssertionExpression]: operand,
  [K.ExpressionWithTypeArguments]: operand,
  [K.JsxElement]: (node) => jsx(node, node.openingElement),
  [K.JsxSelfClosingElement]: (node) => jsx(node, node),
  [K.JsxFragment]: (node) => jsx(node),
  [K.JsxExpression]: (node) => (node.dotDotDotToken ? wrap('SPREAD', node.expression) : operand(node)),

  [K.ObjectBindingPattern]: (node) => make(node, 'OBJECT_PATTERN', readAll(node.elements)),
  [K.ArrayBindingPattern]: (node) => make(node, 'ARRAY_PATTERN', readAll(node.elements)),
  [K.BindingElement]: binding,
  [K.FunctionExpression]: (node) => func(node, read(node.name)),
  [K.ArrowFunction]: (node) => func(node, undefined, ' arrow'),
  [K.FunctionDeclaration]: (node) => (node.body ? func(node, read(node.name) ?? defaultName(node), ' declaration') : empty(node)),
  [K.ClassExpression]: (node) => klass(node, read(node.name)),
  [K.ClassDeclaration]: (node) => klass(node, read(node.name) ?? defaultName(node), ' declaration'),
  [K.Constructor]: method,
  [K.MethodDeclaration]: method,
  [K.GetAccessor]: method,
  [K.SetAccessor]: method,
  [K.PropertyDeclaration]: field,
  [K.ClassStaticBlockDeclaration]: (node) => wrap('STATIC_BLOCK', node.body),
  [K.SemicolonClassElement]: nothing,
  [K.IndexSignature]: nothing,

  [K.SourceFile]: (node) => make(node, 'PROGRAM', statements(node.statements)),
  [K.Block]: (node) => make(node, 'BLOCK', statements(node.statements)),
  [K.EmptyStatement]: empty,
  [K.DebuggerStatement]: empty,
  [K.InterfaceDeclaration]: empty,
  [K.TypeAliasDeclaration]: empty,
  [K.NamespaceExportDeclaration]: empty,
  [K.ExpressionStatement]: holder('EXPRESSION_STATEMENT'),
  [K.VariableStatement]: (node) => read(node.declarationList),
  [K.VariableDeclarationList]: (node) => make(node, `VARIABLES${declarationFlags(node)}`, readAll(node.declarations)),
  [K.VariableDeclaration]: (node) => make(node, 'DECLARATOR', read(node.name), read(node.initializer)),
  [K.IfStatement]: (node) => make(node, 'IF', operand(node), statement(node.thenStatement), statement(node.elseStatement)),
  [K.SwitchStatement]: (node) => make(node, 'SWITCH', operand(node), make(node, 'SWITCH_BODY', readAll(node.caseBlock.clauses))),
  [K.CaseClause]: (node) => make(node, 'CASE', operand(node), statements(node.statements)),
  [K.DefaultClause]: (node) => make(node, 'CASE default', statements(node.statements)),
  [K.ForStatement]: (node) =>
    make(node, 'FOR', read(node.initializer) ?? empty(node), read(node.condition) ?? empty(node), read(node.incrementor), statement(node.statement)),
  [K.ForInStatement]: forEach,
  [K.ForOfStatement]: forEach,
  [K.WhileStatement]: (node) => make(node, 'WHILE', operand(node), statement(node.statement)),
  [K.DoStatement]: (node) => make(node, 'DO', statement(node.statement), operand(node)),
  [K.TryStatement]: (node) => make(node, 'TRY', read(node.tryBlock), read(node.catchClause), wrap('FINALLY', node.finallyBlock)),
  [K.CatchClause]: (node) => make(node, 'CATCH', read(node.variableDeclaration?.name), read(node.block)),
  [K.WithStatement]: (node) => make(node, 'WITH', operand(node), statement(node.statement)),
  [K.BreakStatement]: (node) => make(node, 'BREAK', node.label && key(node.label)),
  [K.ContinueStatement]: (node) => make(node, 'CONTINUE', node.label && key(node.label)),
  [K.ReturnStatement]: holder('RETURN'),
  [K.ThrowStatement]: holder('THROW'),
  [K.LabeledStatement]: (node) => make(node, 'LABELLED', key(node.label), statement(node.statement)),

  [K.ImportDeclaration]: importDeclaration,
  [K.ImportEqualsDeclaration]: (node) => (node.isTypeOnly ? empty(node) : constant(node, read(node.name), read(node.moduleReference))),
  [K.ExternalModuleReference]: holder('REQUIRE'),
  [K.ExportDeclaration]: (node) =>
    (node.isTypeOnly ? empty(node) : make(node, `EXPORT_LIST${flag('star', !node.exportClause)}`, bindings(node.exportClause), read(node.moduleSpecifier))),
  [K.ExportAssignment]: exportAssignment,
  [K.EnumDeclaration]: (node) => make(node, 'ENUM', read(node.name), readAll(node.members)),
  [K.EnumMember]: (node) => (node.initializer ? make(node, 'PAIR', key(node.name), read(node.initializer)) : key(node.name)),
  [K.ModuleDeclaration]: namespace,
};

/** `{label, children, at}`, where `at` is TypeScript's node. */
export const expectedTree = read;
