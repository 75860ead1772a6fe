#include "driver/report.h"

#include "base/text.h"

#include <inttypes.h>

static void print_object(json_t *object, int digits)
{
    json_dumpf(object, stdout, JSON_REAL_PRECISION(digits));
    putchar('\n');
    json_decref(object);
}

void report_json(json_t *object)
{
    print_object(object, 6);
}

void report_exact_json(json_t *object)
{
    print_object(object, 17);
}

json_t *report_sizes(const struct workload *workload, int64_t count)
{
    const struct kernel *kernel = workload->facts->kernel;
    json_t *list = kernel->sizes.len ? json_array() : NULL;

    for (int64_t p = 0; list && p < MIN(count, workload->sizes.len); p++) {
        json_t *sizes = json_object();

        for (int i = 0; i < kernel->sizes.len; i++)
            json_object_set_new(sizes, kernel->sizes.at[i].name,
                                json_integer(workload->sizes.at[p][i]));
        json_array_append_new(list, sizes);
    }
    return list;
}

void report_design(FILE *out, const struct design *design)
{
    fprintf(out, "%s: %" PRId64 " point%s on %d PE%s", design->top, design->points,
            plural(design->points), design->pes, plural(design->pes));
    vec_each (stage, design->stages) {
        fprintf(out, "%s%s on ", stage == design->stages.at ? " (" : ", ", stage->name);
        if (stage->axes == 2)
            fprintf(out, "%dx%d", stage->array[0], stage->array[1]);
        else
            fprintf(out, "%d", stage->pes);
    }
    fprintf(out, "%s\n", design->stages.len ? ")" : "");
}
