#include "front/check/waste.h"

#include "front/syntax/expr.h"

/* With fewer terms or repeats than this, a stage of their own would gain little. */
enum { LEAST_WASTE = 16 };

static wide count_of(const struct index *index)
{
    return index->range.hi - index->range.lo + 1;
}

static void warn_of_formula(const struct stage *stage)
{
    const struct expr *value = stage->outputs.at[0].value;
    int outer = stage_kept(stage);
    unsigned used = expr_reductions_use(value);
    wide terms = 1;

    for (int i = outer; i < stage->index_count; i++)
        terms = wide_mul(terms, count_of(&stage->indices[i]));
    for (int i = 0; i < outer && terms >= LEAST_WASTE; i++) {
        if (used >> i & 1 || count_of(&stage->indices[i]) < LEAST_WASTE)
            continue;
        diag_warning(expr_find(value, EXPR_REDUCE)->span,
                     "this does not depend on %s, but is computed again for each %s\nnote: compute "
                     "it once, into a local array",
                     stage->indices[i].name, stage->indices[i].name);
        return;
    }
}

void waste_warn(const struct kernel *kernel)
{
    vec_each (stage, kernel->stages)
        if ((*stage)->is_formula && (*stage)->reduced_count)
            warn_of_formula(*stage);
}
