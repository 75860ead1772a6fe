#include "cli/report.h"

#include <inttypes.h>

void report_json(json_t *object)
{
    json_dumpf(object, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(object);
}

const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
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
    fprintf(out, ")\n");
}
