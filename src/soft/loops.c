/*
 * The loops of a nest, from isl's AST builder. Where it is cheap, the points at the rim get loops
 * of their own, so that those of the interior hold no tests.
 */
#include "front/check/quota.h"
#include "ir/recur/sets.h"
#include "soft/printer.h"

#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/map.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <string.h>

enum { MAX_RIM_PIECES = 4, MAX_PEELED_TESTS = 64, MAX_PEELED_LEAVES = 12 };

struct loops {
    struct c_printer *printer;
    VEC(const char *) open; /* the iterators of the loops around */
    int leaves;
};

const char *printer_level(const struct c_printer *p, const struct vector *row)
{
    struct text name = text_new(p->program->arena);

    for (int k = 0; k < p->nest->count; k++)
        if (row->at[k])
            listing_item(
                &name, "_", "%s%s%s", row->at[k] < 0 ? "minus_" : "", p->indices[k],
                llabs(row->at[k]) > 1 ? arena_printf(name.arena, "_x%lld", llabs(row->at[k])) : "");
    for (int k = 0; k < p->nest->count; k++)
        if (row->at[k] && strcmp(name.at, p->indices[k]) == 0)
            return name.at;
    return names_local(p->program->names, "%s", name.at);
}

static __isl_give isl_set *without_inner(const struct c_nest *nest, __isl_take isl_set *set)
{
    return isl_set_eliminate(set, isl_dim_set, (unsigned)nest->count,
                             (unsigned)(nest->stage->index_count - nest->count));
}

/* Whether "part" is a convex piece of "domain" that is as thick, and leaves a simple rim. */
static bool is_interior(__isl_keep isl_set *part, __isl_keep isl_set *domain)
{
    if (isl_set_n_basic_set(part) != 1 || isl_set_is_empty(part) != isl_bool_false)
        return false;

    isl_set *plane = isl_set_from_basic_set(isl_set_affine_hull(isl_set_copy(part)));
    isl_set *rim = set_tidy(isl_set_subtract(isl_set_copy(domain), isl_set_copy(part)));
    bool good = isl_set_is_subset(domain, plane) == isl_bool_true && rim &&
                isl_set_n_basic_set(rim) <= MAX_RIM_PIECES;

    isl_set_free(plane);
    isl_set_free(rim);
    return good;
}

/* Return the points at which most of the nest's tests go the usual way. */
static __isl_give isl_set *find_interior(const struct c_program *program, const struct c_nest *nest,
                                         const struct vector *innermost)
{
    isl_set *interior = isl_set_copy(nest->domain);
    VEC(isl_set *) unusual = {0};
    values choices = {0};

    vec_each (statement, nest->statements) {
        value_collect(program->arena, statement->value, VALUE_CHOICE, &choices);
        if (!statement->target)
            vec_push(program->arena, unusual,
                     isl_set_subtract(isl_set_copy(nest->domain), isl_set_copy(statement->where)));
    }
    vec_each (choice, choices)
        if ((*choice)->arg_count == 2)
            vec_push(program->arena, unusual,
                     without_inner(nest, isl_set_intersect(isl_set_copy((*choice)->where),
                                                           isl_set_copy((*choice)->cases[1]))));
    for (int k = 0; k < 2 * unusual.len && unusual.len <= MAX_PEELED_TESTS; k++) {
        isl_set *bad = unusual.at[k % unusual.len];
        isl_set *test = isl_set_gist(isl_set_copy(bad), isl_set_copy(nest->domain));
        bool is_inner = false;

        for (int index = 0; index < nest->count; index++)
            is_inner |=
                innermost->at[index] &&
                isl_set_involves_dims(test, isl_dim_set, (unsigned)index, 1) == isl_bool_true;
        isl_set_free(test);
        if (is_inner != (k < unusual.len))
            continue;

        isl_set *smaller = set_tidy(isl_set_subtract(isl_set_copy(interior), isl_set_copy(bad)));
        bool better = is_interior(smaller, nest->domain);

        isl_set_free(better ? interior : smaller);
        interior = better ? smaller : interior;
    }
    vec_each (set, unusual)
        isl_set_free(*set);
    return interior;
}

/* Return the schedule of "points": the start of each tile, and then each level. */
static __isl_give isl_union_map *schedule_of(const struct c_printer *p, const struct c_order *order,
                                             __isl_take isl_set *points, __isl_keep isl_set *tile,
                                             const char *name)
{
    const struct c_nest *nest = p->nest;

    points = printer_name_parameters(p, points);
    if (tile)
        points = isl_set_intersect(printer_name_parameters(p, isl_set_copy(tile)), points);
    points = isl_set_project_out(points, isl_dim_set, (unsigned)nest->count,
                                 (unsigned)(nest->stage->index_count - nest->count));
    if (!points)
        return NULL;

    isl_map *schedule = isl_map_from_domain(isl_set_copy(points));

    for (int k = 0; k < 2 * nest->count; k++) {
        int64_t length = order->tile[k % nest->count];
        isl_aff *time = set_row(points, order->rows[k % nest->count].at);

        if (k < nest->count && length)
            time = isl_aff_scale_val(isl_aff_floor(isl_aff_scale_down_ui(time, (unsigned)length)),
                                     val_from_wide(p->program->facts->isl, length));
        if (k < nest->count && !length)
            isl_aff_free(time);
        else
            schedule = isl_map_flat_range_product(schedule, isl_map_from_aff(time));
    }
    isl_set_free(points);
    return isl_union_map_from_map(isl_map_set_tuple_name(schedule, isl_dim_in, name));
}

/* Note on each leaf the points that it computes. */
static __isl_give isl_ast_node *annotate(__isl_take isl_ast_node *node, isl_ast_build *build,
                                         void *user)
{
    struct loops *loops = user;
    struct c_program *program = loops->printer->program;
    const struct c_nest *nest = loops->printer->nest;
    isl_set *points =
        isl_set_from_union_set(isl_union_map_domain(isl_ast_build_get_schedule(build)));
    isl_set *named = printer_name_parameters(loops->printer, isl_set_copy(nest->domain));
    int sizes = program->facts->kernel->sizes.len;

    points = isl_set_align_params(isl_set_reset_tuple_id(points), isl_set_get_space(named));
    isl_set_free(named);
    if (!points)
        return isl_ast_node_free(node);
    points = isl_set_remove_dims(isl_set_remove_divs(points), isl_dim_param, (unsigned)sizes,
                                 (unsigned)(isl_set_dim(points, isl_dim_param) - sizes));
    points =
        isl_set_add_dims(points, isl_dim_set, (unsigned)(nest->stage->index_count - nest->count));
    points = isl_set_reset_space(points, isl_set_get_space(nest->domain));
    points = program_keep(program, set_tidy(isl_set_intersect(points, isl_set_copy(nest->domain))));
    loops->leaves++;
    if (!points)
        return isl_ast_node_free(node);
    return isl_ast_node_set_annotation(node, isl_id_alloc(program->facts->isl, "points", points));
}

static __isl_give isl_ast_node *build_loops(struct loops *loops, const struct c_order *order,
                                            __isl_take isl_union_map *schedule,
                                            __isl_keep isl_set *context)
{
    const struct c_printer *p = loops->printer;
    isl_ctx *isl = p->program->facts->isl;
    isl_ast_build *build =
        isl_ast_build_from_context(printer_name_parameters(p, isl_set_copy(context)));
    isl_id_list *iterators = isl_id_list_alloc(isl, 2 * MAX_INDICES);
    unsigned tiles = 0;

    for (int k = 0; k < 2 * p->nest->count; k++) {
        const char *name = printer_level(p, &order->rows[k % p->nest->count]);

        if (k < p->nest->count && !order->tile[k])
            continue;
        tiles += k < p->nest->count;
        name = k < p->nest->count ? names_local(p->program->names, "%s_tile", name) : name;
        iterators = isl_id_list_add(iterators, isl_id_alloc(isl, name, NULL));
    }

    isl_map *atomic =
        isl_map_universe(isl_space_alloc(isl, 0, tiles + (unsigned)p->nest->count, 1));

    atomic = isl_map_set_tuple_name(isl_map_upper_bound_si(atomic, isl_dim_out, 0, (int)tiles - 1),
                                    isl_dim_out, "atomic");
    build = isl_ast_build_set_options(build, isl_union_map_from_map(atomic));
    build = isl_ast_build_set_at_each_domain(isl_ast_build_set_iterators(build, iterators),
                                             annotate, loops);
    loops->leaves = 0;

    isl_ast_node *tree = isl_ast_build_node_from_schedule_map(build, schedule);

    isl_ast_build_free(build);
    return tree;
}

static bool is_open(const struct loops *loops, const char *name)
{
    vec_each (iterator, loops->open)
        if (strcmp(*iterator, name) == 0)
            return true;
    return false;
}

/* An index that no loop counts is declared. So is one that isl has shifted, by way of a copy. */
static const char *print_leaf(struct loops *loops, __isl_keep isl_ast_node *node)
{
    struct c_printer *p = loops->printer;
    struct arena *arena = p->program->arena;
    isl_id *points = isl_ast_node_get_annotation(node);
    isl_ast_expr *call = isl_ast_node_user_get_expr(node);
    const char *body = printer_point(p, isl_id_get_user(points));
    struct text first = text_new(arena), second = text_new(arena);

    for (int k = 0; k < p->nest->count; k++) {
        const char *name = p->indices[k],
                   *value = printer_isl(arena, isl_ast_expr_op_get_arg(call, k + 1));
        const char *copy =
            is_open(loops, name) ? names_local(p->program->names, "%s_here", name) : name;

        if (strcmp(name, value) == 0 || !listing_mentions(body, name))
            continue;
        if (copy != name && value[strspn(value, "-0123456789")]) {
            text_printf(&first, "const int64_t %s = %s;\n", copy, value);
            value = copy;
        }
        text_printf(&second, "const int64_t %s = %s;\n", name, value);
    }
    isl_id_free(points);
    isl_ast_expr_free(call);
    return arena_printf(arena, "%s%s%s", first.at, second.at, body);
}

static const char *print_node(struct loops *loops, __isl_take isl_ast_node *node);

static const char *print_for(struct loops *loops, __isl_keep isl_ast_node *node)
{
    struct arena *arena = loops->printer->program->arena;
    const char *name = printer_isl(arena, isl_ast_node_for_get_iterator(node));
    const char *first = printer_isl(arena, isl_ast_node_for_get_init(node));

    vec_push(arena, loops->open, name);

    const char *body = print_node(loops, isl_ast_node_for_get_body(node));

    loops->open.len--;
    if (!*body)
        return body;
    if (isl_ast_node_for_is_degenerate(node) == isl_bool_true)
        return listing_mentions(body, name)
                   ? arena_printf(arena, "{\nconst int64_t %s = %s;\n%s}\n", name, first, body)
                   : arena_printf(arena, "{\n%s}\n", body);

    const char *step = printer_isl(arena, isl_ast_node_for_get_inc(node));
    bool by_one = strcmp(step, "1") == 0;

    return arena_printf(arena, "for (int64_t %s = %s; %s; %s%s%s) {\n%s}\n", name, first,
                        printer_isl(arena, isl_ast_node_for_get_cond(node)), name,
                        by_one ? "++" : " += ", by_one ? "" : step, body);
}

static const char *print_block(struct loops *loops, __isl_take isl_ast_node_list *children)
{
    struct text out = text_new(loops->printer->program->arena);

    for (int k = 0; k < isl_ast_node_list_size(children); k++) {
        isl_ast_node *child = isl_ast_node_list_get_at(children, k);
        bool is_leaf = isl_ast_node_get_type(child) == isl_ast_node_user;
        const char *text = print_node(loops, child);

        if (is_leaf && strchr(text, '\n') != strrchr(text, '\n'))
            text_printf(&out, "{\n%s}\n", text);
        else
            text_printf(&out, "%s", text);
    }
    isl_ast_node_list_free(children);
    return out.at;
}

static const char *print_if(struct loops *loops, __isl_keep isl_ast_node *node)
{
    struct text out = text_new(loops->printer->program->arena);
    const char *yes = print_node(loops, isl_ast_node_if_get_then_node(node));
    const char *no = isl_ast_node_if_has_else_node(node) == isl_bool_true
                         ? print_node(loops, isl_ast_node_if_get_else_node(node))
                         : "";

    if (*yes || *no)
        text_printf(&out, "if (%s) {\n%s%s%s}\n",
                    printer_isl(out.arena, isl_ast_node_if_get_cond(node)), yes,
                    *no ? "} else {\n" : "", no);
    return out.at;
}

static const char *print_node(struct loops *loops, isl_ast_node *node)
{
    const char *text;

    switch (isl_ast_node_get_type(node)) {
    case isl_ast_node_for: text = print_for(loops, node); break;
    case isl_ast_node_if: text = print_if(loops, node); break;
    case isl_ast_node_block:
        text = print_block(loops, isl_ast_node_block_get_children(node));
        break;
    default: text = print_leaf(loops, node); break;
    }
    isl_ast_node_free(node);
    return text;
}

/* Return the loops with the rim apart, or NULL if that takes too long or too many copies. */
static __isl_give isl_ast_node *build_peeled(struct loops *loops, const struct c_order *order,
                                             __isl_keep isl_set *tile, __isl_keep isl_set *context)
{
    const struct c_printer *p = loops->printer;
    int on_error = quota_begin(p->program->facts->isl, USUAL_QUOTA);
    isl_set *interior = find_interior(p->program, p->nest, &order->rows[p->nest->count - 1]);
    isl_set *rim =
        set_tidy(isl_set_subtract(isl_set_copy(p->nest->domain), isl_set_copy(interior)));
    isl_union_map *schedule = isl_union_map_union(schedule_of(p, order, interior, tile, "interior"),
                                                  schedule_of(p, order, rim, tile, "rim"));
    isl_ast_node *tree = build_loops(loops, order, schedule, context);

    if (loops->leaves > MAX_PEELED_LEAVES ||
        isl_ctx_last_error(p->program->facts->isl) != isl_error_none)
        tree = isl_ast_node_free(tree);
    quota_end(p->program->facts->isl, on_error);
    return tree;
}

const char *printer_loops(struct c_printer *p, const struct c_order *order, isl_set *tile,
                          isl_set *context)
{
    struct loops loops = {.printer = p};
    isl_ast_node *tree = NULL;

    isl_options_set_ast_build_scale_strides(p->program->facts->isl, 0);
    if (p->nest->count > 0 && !p->nest->on_demand)
        tree = build_peeled(&loops, order, tile, context);
    if (!tree)
        tree =
            build_loops(&loops, order,
                        schedule_of(p, order, isl_set_copy(p->nest->domain), tile, "all"), context);
    return print_node(&loops, tree);
}
