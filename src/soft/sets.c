/* isl's sets and expressions as C, in the names that a printer gives to sizes and indices. */
#include "front/check/sets.h"
#include "soft/printer.h"

#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/printer.h>
#include <stdlib.h>

isl_set *printer_name_parameters(const struct c_printer *p, isl_set *set)
{
    for (int k = 0; k < isl_set_dim(set, isl_dim_param); k++)
        set = isl_set_set_dim_id(set, isl_dim_param, (unsigned)k,
                                 isl_id_alloc(p->program->facts->isl, p->parameters[k], NULL));
    return set;
}

const char *printer_isl(struct arena *arena, isl_ast_expr *expr)
{
    isl_printer *out = isl_printer_to_str(isl_ast_expr_get_ctx(expr));

    out = isl_printer_set_output_format(out, ISL_FORMAT_C);
    out = isl_ast_expr_op_type_set_print_name(out, isl_ast_expr_op_min, "min64");
    out = isl_ast_expr_op_type_set_print_name(out, isl_ast_expr_op_max, "max64");
    out = isl_ast_expr_op_type_set_print_name(out, isl_ast_expr_op_fdiv_q, "div64");
    out = isl_printer_print_ast_expr(out, expr);

    char *printed = isl_printer_get_str(out);
    const char *text = arena_printf(arena, "%s", printed);

    free(printed);
    isl_printer_free(out);
    isl_ast_expr_free(expr);
    return text;
}

/* Return a set of the nest's points with the indices as more parameters. */
static __isl_give isl_set *as_parameters(const struct c_printer *p, __isl_take isl_set *set)
{
    int sizes = isl_set_dim(set, isl_dim_param), count = isl_set_dim(set, isl_dim_set);

    set = printer_name_parameters(p, set);
    for (int k = 0; k < count; k++)
        set = isl_set_set_dim_id(set, isl_dim_set, (unsigned)k,
                                 isl_id_alloc(p->program->facts->isl, p->indices[k], NULL));
    return isl_set_params(
        isl_set_move_dims(set, isl_dim_param, (unsigned)sizes, isl_dim_set, 0, (unsigned)count));
}

const char *printer_test(const struct c_printer *p, isl_set *points, isl_set *where)
{
    isl_set *known = isl_set_from_basic_set(isl_basic_set_intersect(
        isl_set_plain_unshifted_simple_hull(isl_set_copy(where)),
        isl_set_plain_unshifted_simple_hull(isl_set_copy(p->nest->domain))));
    isl_set *test = set_tidy(isl_set_intersect(isl_set_copy(points), isl_set_copy(known)));

    test = as_parameters(p, isl_set_gist(test, known));

    isl_ast_build *build = isl_ast_build_from_context(isl_set_universe(isl_set_get_space(test)));
    isl_ast_expr *expr = isl_ast_build_expr_from_set(build, test);

    isl_ast_build_free(build);
    return printer_isl(p->program->arena, expr);
}
