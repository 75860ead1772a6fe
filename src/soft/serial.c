#include "soft/serial.h"

#include "ir/recur/sets.h"
#include "soft/storage.h"

#include <stdlib.h>

/* Return the dimension of a variable along "row", of which "live" values in a row are needed. */
static struct dimension dimension_along(struct c_printer *p, struct vector row, wide live,
                                        wide *count)
{
    struct arena *arena = p->program->arena;

    row = vector_scaled(row, vector_sign(&row));

    isl_set *taken = nest_coordinate(p->nest, &row);
    struct range range = set_range(taken, 0);
    struct hull hull = hull_new(arena, taken, 0, p->program->facts->sizes);
    wide ring = (wide)1 << wide_clog2(live);

    *count = wide_mul(*count, MIN(ring, range.hi - range.lo + 1));
    if (ring < range.hi - range.lo + 1)
        return (struct dimension){row, NULL, wide_text(arena, ring), true};
    return dimension_between(arena, row, hull_text(arena, &hull, 1, p->parameters),
                             hull_text(arena, &hull, -1, p->parameters));
}

/* A variable is kept from the outermost level that carries a read of it, as a ring along that. */
static struct shape shape_of_var(struct c_printer *p, int var)
{
    const struct c_nest *nest = p->nest;
    struct shape shape = {0};
    wide count = 1;

    for (int level = 0; level < nest->count; level++) {
        wide live = shape.count || nest->on_demand ? COUNT_LIMIT : 1;

        vec_each (flow, nest->flows)
            if (flow->var == var)
                live = MAX(live, 1 + vector_dot(&nest->order.rows[level], flow->distance));
        if (live > 1)
            shape.dims[shape.count++] = dimension_along(p, nest->order.rows[level], live, &count);
    }
    if (count > COUNT_LIMIT >> 16)
        diag_error(nest->stage->vars.at[var]->span,
                   "this variable has too many live values to keep: %s",
                   wide_text(p->program->arena, count));
    return shape;
}

/* Append to "body" the allocation of "buffer", and to the others its test and its release. */
static void allocate(struct c_buffer buffer, struct text *body, struct text *tests,
                     struct text *frees)
{
    text_printf(body, "%s *const %s = calloc(%s, sizeof *%s);\n", buffer.type, buffer.name,
                buffer.count, buffer.name);
    listing_item(tests, " && ", "%s", buffer.name);
    text_printf(frees, "free(%s);\n", buffer.name);
}

/* Return a loop that sets every element of "store" to "value", in terms of the counter "at". */
static const char *print_sweep(struct c_printer *p, const struct c_store *store, const char *at,
                               const char *value)
{
    struct shape shape = shape_of_store(p, store);

    return arena_printf(p->program->arena,
                        "for (int64_t %s = 0; %s < %s; %s++) {\n%s[%s] = %s;\n}\n", at, at,
                        shape_count(p->program->arena, &shape), at, store->name, at, value);
}

static const char *print_settling(struct c_printer *p)
{
    const struct c_store *totals =
        p->nest->reduced ? p->nest->statements.at[0].target->store : NULL;
    const char *at = names_local(p->program->names, "at");

    if (!totals || !totals->is_loose)
        return "";
    return print_sweep(
        p, totals, at,
        arena_printf(p->program->arena, "quiet%d(%s[%s])", totals->type.bits, totals->name, at));
}

static const char *nest_body(struct c_printer *p, struct storage *storage)
{
    struct arena *arena = p->program->arena;
    struct shape *shapes = arena_array(arena, struct shape, p->nest->stage->vars.len);
    struct text body = text_new(arena), tests = text_new(arena), frees = text_new(arena);

    vec_each (statement, p->nest->statements)
        if (!statement->target && !shapes[statement->var].count)
            shapes[statement->var] = shape_of_var(p, statement->var);
    storage_add_variables(storage, p, shapes);
    vec_each (buffer, storage->buffers)
        allocate(*buffer, &body, &tests, &frees);
    if (tests.len)
        text_printf(&body, "\nif (!%s) {\n%sreturn 0;\n}\n", listing_operand(arena, tests.at),
                    frees.at);
    text_printf(&body, "%s%s%sreturn 1;\n",
                printer_loops(p, &p->nest->order, NULL, p->program->facts->sizes),
                print_settling(p), frees.at);
    return body.at;
}

/* Append the function of a nest to "out", and return a call of it. */
static const char *print_nest(struct c_program *program, const struct c_nest *nest,
                              struct text *out)
{
    struct arena *arena = program->arena;
    struct c_printer p = printer_new(program, nest, NULL);
    struct storage storage = storage_new(arena);
    struct text parameters = text_new(arena), arguments = text_new(arena);
    const char *body = nest_body(&p, &storage);

    vec_each (store, program->stores) {
        if (!listing_mentions(body, (*store)->name))
            continue;
        storage_add_store(&storage, &p, *store);
        if (store_is_table(*store))
            continue;
        listing_item(&parameters, ", ", "%s%s *restrict %s",
                     nest_writes(nest, *store) ? "" : "const ", c_type_text(arena, (*store)->type),
                     (*store)->name);
        listing_item(&arguments, ", ", "%s", (*store)->name);
    }
    for (int k = 0; k < program->facts->kernel->sizes.len; k++) {
        if (listing_mentions(body, program->sizes[k]) ||
            listing_mentions(storage.macros.at, program->sizes[k])) {
            listing_item(&parameters, ", ", "int64_t %s", program->sizes[k]);
            listing_item(&arguments, ", ", "%s", program->sizes[k]);
        }
    }
    text_printf(out, "%sstatic int %s(%s)\n{\n%s%s%s}\n\n", source_describe_nest(program, nest),
                nest->name, parameters.len ? parameters.at : "void", storage.macros.at, body,
                storage.undefines.at);
    return arena_printf(arena, "%s(%s)", nest->name, arguments.at);
}

/* Return the statements that give the stores their first values. */
static const char *print_fills(struct c_printer *p, const char *done, bool may_fail)
{
    struct text out = text_new(p->program->arena);
    const char *at = names_local(p->program->names, "at");

    vec_each (store, p->program->stores)
        if ((*store)->is_filled && ((*store)->fill || store_is_argument(*store)))
            text_printf(
                &out, "%s",
                print_sweep(p, *store, at, c_constant(out.arena, (*store)->fill, (*store)->type)));
    return out.len && may_fail ? arena_printf(out.arena, "if (%s) {\n%s}\n", done, out.at) : out.at;
}

static const char *print_body(struct c_program *program, const char *calls, const char *done)
{
    struct arena *arena = program->arena;
    struct text body = text_new(arena), tests = text_new(arena), frees = text_new(arena);
    struct c_printer p = printer_new(program, NULL, &body);

    source_check_sizes(&p, "1");
    vec_each (store, program->stores) {
        struct shape shape = shape_of_store(&p, *store);

        if (!store_is_argument(*store) && !store_is_table(*store))
            allocate((struct c_buffer){.name = (*store)->name,
                                       .type = c_type_text(arena, (*store)->type),
                                       .count = shape_count(arena, &shape)},
                     &body, &tests, &frees);
        else if (store_is_argument(*store) && !listing_mentions(calls, (*store)->name))
            text_printf(&body, "(void)%s;\n", (*store)->name);
    }
    text_printf(&body, "int %s = %s%s;\n\n%s%s%sreturn %s ? 0 : 2;\n", done,
                tests.len ? tests.at : "1",
                tests.len && listing_operand(arena, tests.at) == tests.at ? " != NULL" : "",
                print_fills(&p, done, tests.len > 0), calls, frees.at, done);
    return body.at;
}

/* Return the head of the function, and in "call" its arguments in terms of "sizes" and "data". */
static const char *signature(const struct c_program *program, const char *name, struct text *call)
{
    struct text list = text_new(program->arena);
    int count = 0;

    vec_each (store, program->stores) {
        if (!store_is_argument(*store))
            continue;
        listing_item(&list, ", ", "%s%s *%s", (*store)->array->kind == ARRAY_INPUT ? "const " : "",
                     c_type_text(list.arena, (*store)->type), (*store)->name);
        listing_item(call, ", ", "data[%d]", count++);
    }
    for (int k = 0; k < program->facts->kernel->sizes.len; k++) {
        listing_item(&list, ", ", "int64_t %s", program->sizes[k]);
        listing_item(call, ", ", "sizes[%d]", k);
    }
    return arena_printf(list.arena, "int %s(%s)", name, list.at);
}

static const char *print_header(const struct c_program *program, const char *head)
{
    struct arena *arena = program->arena;
    const char *contract =
        arena_printf(arena,
                     "Compute the outputs. Arrays are dense and row-major, and an output overlaps "
                     "no other. Each\n"
                     "element of an input must lie within its type. Fixed point, f16 and bf16 are "
                     "given as their bits.\n\n%s\n"
                     "Return 0, or 1 if the sizes are not legal, or 2 if memory runs out.",
                     source_describe_arrays(program));

    return arena_printf(arena,
                        "#include <stdint.h>\n\n#ifdef __cplusplus\nextern \"C\" "
                        "{\n#endif\n\n%s%s\n#ifdef __cplusplus\n}\n#endif\n",
                        listing_comment(arena, contract),
                        listing_layout(arena, arena_printf(arena, "%s;\n", head)));
}

struct c_source serial_source(struct arena *arena, const struct facts *facts, const char *top)
{
    struct c_program *program = program_new(arena, facts, INT64_MAX);
    struct text code = text_new(arena), calls = text_new(arena), call = text_new(arena);
    const char *name = arena_printf(arena, "%s_compute", top);
    const char *head = signature(program, name, &call), *done = names_local(program->names, "done");

    vec_each (nest, program->nests)
        text_printf(&calls, "%s = %s && %s;\n", done, done, print_nest(program, *nest, &code));
    text_printf(&code, "%s\n{\n%s}\n", head, print_body(program, calls.at, done));

    struct c_source source = {
        .header = print_header(program, head),
        .kernel = source_complete(program, code.at),
        .description = source_describe_kernel(program, top),
        .entry = listing_layout(
            arena,
            arena_printf(
                arena,
                "int compute(const int64_t *sizes, void *const *data)\n{\n%sreturn %s(%s);\n}\n",
                facts->kernel->sizes.len ? "" : "(void)sizes;\n", name, call.at))};

    program_free(program);
    return source;
}
