/* Declarations: their objects, their initialisers, and which names are sizes. */
#include "front/loops/reader.h"

#include "base/suggest.h"
#include "base/text.h"
#include "front/loops/caller.h"
#include "front/loops/typename.h"
#include "front/syntax/limits.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { GUESSED_SIZE = 16 };

const char *binding_name(const struct binding *binding)
{
    return ast_text(binding->node, "name");
}

struct binding *binding_of(const struct reader *reader, const json_t *node)
{
    const json_t *named = json_object_get(node, "referencedDecl");
    const char *id = ast_text(named ? named : node, "id");

    for (int k = reader->bindings.len - 1; k >= 0; k--)
        if (ast_has(reader->bindings.at[k]->node, "id", id))
            return reader->bindings.at[k];
    return NULL;
}

struct binding *binding_assigned(const struct reader *reader, const json_t *node)
{
    const char *op = ast_text(node, "opcode");

    if (ast_is(node, "VarDecl"))
        return json_object_get(node, "init") && !ast_has(node, "storageClass", "static")
                   ? binding_of(reader, node)
                   : NULL;
    if (!ast_is(node, "CompoundAssignOperator") && strcmp(op, "=") != 0 && strcmp(op, "++") != 0 &&
        strcmp(op, "--") != 0)
        return NULL;
    node = ast_bare(ast_child(node, 0));
    return ast_is(node, "DeclRefExpr") ? binding_of(reader, node) : NULL;
}

struct object *object_new(struct reader *reader, const char *name, struct span span,
                          struct ctype type)
{
    struct object *object = arena_make(reader->arena, struct object);

    *object = (struct object){.name = name, .span = span, .type = type};
    object->initial = def_new(reader->program, DEF_INITIAL, object, poly_universe(reader->poly, 0));
    object->initial->value = term_int(reader->poly, type, 0);
    return object;
}

const struct term *object_unknown(struct reader *reader, const struct object *object,
                                  struct span span, const char *why)
{
    const char *text = arena_printf(reader->arena, "'%s' %s", object->name, why);

    return term_make(reader->poly, (struct term){TERM_UNKNOWN, object->type, span, .text = text});
}

static void read_elements(struct reader *reader, const struct object *object, const json_t *node,
                          int dim, const struct term **elements, int64_t count)
{
    const json_t *filled = json_object_get(node, "array_filler");
    const json_t *items = filled ? filled : json_object_get(node, "inner");
    int64_t each = dim < object->rank ? count / poly_pin(reader->poly, object->extents[dim]) : 1;

    if (ast_is(node, "InitListExpr"))
        for (size_t k = 0;
             k + (filled != NULL) < json_array_size(items) && (int64_t)k * each < count; k++)
            read_elements(reader, object, json_array_get(items, k + (filled != NULL)), dim + 1,
                          elements + k * each, each);
    else if (!ast_is(node, "ImplicitValueInitExpr"))
        *elements = read_value(reader, node);
}

const struct term **read_initialiser(struct reader *reader, const struct object *object,
                                     const json_t *node)
{
    const struct term *zero = term_int(reader->poly, object->type, 0);
    wide count = 1;

    for (int k = 0; k < object->rank; k++)
        count =
            wide_mul(count, object->extents[k] ? poly_pin(reader->poly, object->extents[k]) : 0);
    if (count < 1 || count > MAX_TABLE_ELEMENTS)
        diag_error(object->span,
                   "an array with an initialiser has 1 to %d elements\nnote: fill it in a loop",
                   MAX_TABLE_ELEMENTS);

    const struct term **elements =
        arena_array(reader->arena, const struct term *, (size_t)count + 1);

    for (int k = 0; k < count; k++)
        elements[k] = zero;
    read_elements(reader, object, ast_child(node, 0), 0, elements, (int64_t)count);
    return elements;
}

static bool outlasts_call(const struct binding *binding)
{
    return !binding->is_counter && (binding->is_global || ast_is(binding->node, "ParmVarDecl") ||
                                    ast_has(binding->node, "storageClass", "static") ||
                                    ast_has(binding->node, "storageClass", "extern"));
}

/* Make a constant whose elements are numbers a table, or if it is a scalar a known value. */
static void read_constant(struct reader *reader, struct binding *binding)
{
    struct object *object = binding->object;
    const struct term **elements = read_initialiser(reader, object, binding->node);

    for (int k = 0; elements[k]; k++)
        if (elements[k]->kind > TERM_REAL)
            return;
    object->is_shared = false;
    object->table = object->rank ? elements : NULL;
    object->initial->value = object->rank ? NULL : elements[0];
    binding->known.term = object->initial->value;
    binding->is_constant = true;
}

struct object *binding_object(struct reader *reader, struct binding *binding, struct span use)
{
    if (binding->object)
        return binding->object;

    struct spelling spelling = typename_of(reader, binding->node, "type");
    struct object *object;

    if (!spelling.type.bits)
        typename_refuse(use, ast_type(binding->node, "type"));
    if (spelling.rank > MAX_RANK)
        diag_error(use, "an array has at most %d dimensions", MAX_RANK);
    if (spelling.rank && !spelling.extents[0] && !outlasts_call(binding))
        diag_error(use,
                   "'%s' is a pointer of the function's own, and pointer arithmetic is not "
                   "supported\nnote: subscript the array that it points into, or declare it "
                   "as an array",
                   binding_name(binding));
    object = binding->object = object_new(reader, binding_name(binding),
                                          ast_span(reader->unit, binding->node), spelling.type);
    object->rank = spelling.rank;
    object->is_shared = outlasts_call(binding);
    if (object->is_shared)
        object->initial->value = NULL;
    if (binding->is_counter)
        object->initial->value = object_unknown(
            reader, object, use, "is read before a loop has set it\nnote: give it a value first");
    if (object->rank && !spelling.extents[0])
        spelling.extents[0] = typename_first_extent(reader, binding);
    for (int k = 0; k < object->rank; k++)
        object->extents[k] = typename_extent(reader, binding, spelling.extents[k]);
    object->is_pointer =
        object->rank == 1 && (ast_is(binding->node, "ParmVarDecl") || !object->extents[0]);
    if (spelling.is_const && json_object_get(binding->node, "init") &&
        (object->rank ? spelling.extents[0] != NULL : object->is_shared))
        read_constant(reader, binding);
    return object;
}

static void add_bindings(struct reader *reader, const json_t *node, bool is_global)
{
    bool is_variable = ast_is(node, "VarDecl") || ast_is(node, "ParmVarDecl");

    if (ast_is(node, "FunctionDecl") && node != reader->unit->function)
        return;
    if (is_variable || ast_is(node, "TypedefDecl") || ast_is(node, "EnumConstantDecl")) {
        struct binding *binding = arena_make(reader->arena, struct binding);

        *binding = (struct binding){.node = node, .is_global = is_global};
        vec_push(reader->arena, reader->bindings, binding);
        return;
    }
    for (int k = 0; k < ast_count(node); k++)
        add_bindings(reader, ast_child(node, k), is_global && node != reader->unit->function);
}

static void number_enumerators(struct reader *reader, const json_t *node)
{
    wide next = 0;

    for (int k = 0; k < ast_count(node); k++) {
        const json_t *child = ast_child(node, k), *given = ast_bare(ast_child(child, 0));

        if (!ast_is(child, "EnumConstantDecl")) {
            if (!ast_is(child, "FunctionDecl") || child == reader->unit->function)
                number_enumerators(reader, child);
            continue;
        }
        if (ast_is(given, "ConstantExpr"))
            next = strtoll(ast_text(given, "value"), NULL, 10);
        binding_of(reader, child)->known.term = term_int(reader->poly, CTYPE_INT, next++);
    }
}

/* Mark the sizes in "node", all of its names if "is_size", and return whether any is new. */
static bool mark_sizes(struct reader *reader, const json_t *node, bool is_size)
{
    struct binding *named = ast_is(node, "DeclRefExpr") ? binding_of(reader, node) : NULL;
    const struct binding *assigned = binding_assigned(reader, node);
    bool changed = named && typename_mark_sizes(reader, named);
    struct binding *counter =
        ast_is(node, "ForStmt") ? binding_assigned(reader, ast_bare(ast_child(node, 3))) : NULL;

    if (counter && !ast_is(counter->node, "ParmVarDecl"))
        counter->is_counter = true;
    if (named && is_size && !named->is_size)
        changed = named->is_size = true;
    for (int k = 0; k < ast_count(node); k++)
        changed |= mark_sizes(reader, ast_child(node, k),
                              is_size || (assigned && assigned->is_size) ||
                                  (ast_is(node, "ForStmt") && (k == 2 || k == 3)) ||
                                  (ast_is(node, "ArraySubscriptExpr") && k == 1));
    return changed;
}

/* Is it a scalar that the caller sets? If so, store its type. */
static bool is_argument(const struct reader *reader, const struct binding *binding,
                        struct ctype *type)
{
    if (!ast_is(binding->node, "ParmVarDecl") &&
        !(ast_is(binding->node, "VarDecl") && binding->is_global && !binding->is_counter))
        return false;

    struct spelling spelling = typename_of(reader, binding->node, "type");

    *type = spelling.type;
    return type->bits && !spelling.rank &&
           !(spelling.is_const && json_object_get(binding->node, "init"));
}

static const char *given_value(const struct import_options *options, const struct binding *binding)
{
    const char *value = NULL;

    vec_each (argument, options->arguments)
        if (strcmp(argument->name, binding_name(binding)) == 0)
            value = argument->value;
    return value;
}

static void check_arguments(const struct reader *reader, const struct import_options *options)
{
    vec_each (argument, options->arguments) {
        struct suggestion found = {.typed = argument->name};
        struct ctype type;

        vec_each (binding, reader->bindings)
            if (is_argument(reader, *binding, &type))
                suggest_offer(&found, binding_name(*binding));
        if (!found.best || strcmp(found.best, argument->name) != 0)
            diag_fail(
                EXIT_BAD_USAGE,
                "-D: %s has no scalar parameter '%s'\n%snote: set a macro with --cflags '-D%s=%s'",
                reader->program->name, argument->name,
                found.best ? arena_printf(reader->arena, "note: did you mean '%s'?\n", found.best)
                           : "",
                argument->name, argument->value);
    }
}

static wide parse_integer(const char *name, const char *text, struct ctype type)
{
    char *end;
    int base = strpbrk(text, "xX") ? 16 : 10;
    wide value =
        (errno = 0, text[0] == '-') ? strtoll(text, &end, base) : (wide)strtoull(text, &end, base);

    if (errno || end == text || *end ||
        !range_contains(ctype_range(type), (struct range){value, value}))
        diag_fail(EXIT_BAD_USAGE, "-D %s takes an integer that fits its type, not '%s'", name,
                  text);
    return value;
}

static double parse_real(const char *name, const char *text, struct ctype type)
{
    char *end;
    double value = type.bits == 32 ? strtof(text, &end) : strtod(text, &end);

    if (end == text || *end)
        diag_fail(EXIT_BAD_USAGE, "-D %s takes a number, not '%s'", name, text);
    return value;
}

/* Return whether "binding" gets its value as the kernel is compiled. */
static bool is_fixed(const struct reader *reader, const struct import_options *options,
                     struct binding *binding, struct ctype *type)
{
    return is_argument(reader, binding, type) &&
           (given_value(options, binding) || (binding->is_size && !type->is_float));
}

void declare_function(struct reader *reader, const struct import_options *options)
{
    VEC(const char *) names = {0};
    VEC(wide) values = {0};
    struct text found = text_new(reader->arena);
    struct ctype type;
    int position = 0;

    add_bindings(reader, reader->unit->root, true);
    while (mark_sizes(reader, reader->unit->function, false))
        continue;
    check_arguments(reader, options);
    vec_each (binding, reader->bindings) {
        const char *name = binding_name(*binding), *given = given_value(options, *binding);

        if (!is_fixed(reader, options, *binding, &type) || type.is_float)
            continue;

        wide value =
            given ? parse_integer(name, given, type) : caller_value(reader->unit, (*binding)->node);

        (*binding)->is_guessed = !given && value < 0;
        if (!given && value >= 0)
            text_printf(&found, " -D %s=%s", name, wide_text(reader->arena, value));
        vec_push(reader->arena, values, (*binding)->is_guessed ? GUESSED_SIZE : value);
        vec_push(reader->arena, names, name_take(reader->program, name));
    }
    if (found.len)
        diag_note("the file itself gives %s these sizes:%s", reader->program->name, found.at);
    reader->poly = reader->program->poly = poly_new(reader->arena, names.len, names.at, values.at);
    reader->poly->at = reader->program->span;
    reader->scope.domain = poly_universe(reader->poly, 0);
    number_enumerators(reader, reader->unit->root);
    vec_each (binding, reader->bindings) {
        if (!is_fixed(reader, options, *binding, &type))
            continue;

        struct object *object = binding_object(reader, *binding, reader->program->span);

        object->is_shared = false;
        (*binding)->known.term = object->initial->value =
            type.is_float
                ? term_real(reader->poly, type,
                            parse_real(object->name, given_value(options, *binding), type))
                : term_index(reader->poly, type, poly_parameter(reader->poly, position++));
    }
}

void declare_require_values(struct reader *reader, bool may_guess)
{
    struct text missing = text_new(reader->arena), example = text_new(reader->arena);
    struct span at = {0};

    vec_each (binding, reader->bindings) {
        if (!(*binding)->is_guessed)
            continue;
        at = at.source ? at : (*binding)->object->span;
        text_printf(&missing, "%s'%s'", missing.len ? ", " : "", binding_name(*binding));
        text_printf(&example, " -D %s=%d", binding_name(*binding), GUESSED_SIZE);
    }
    if (at.source && !may_guess)
        diag_error(at, "a size needs a value: %s\nnote: give it as in%s", missing.at, example.at);
    if (at.source)
        diag_warning(at, "a size needs a value: %s\nnote: this is as if you had given%s",
                     missing.at, example.at);
}
