#include "plan/fabric.h"

#include <stdint.h>
#include <string.h>

static const struct fabric FABRICS[] = {
    /* name, budget, stages, local enables, RAM, DSP bits and least, accumulates, LUT factor */
    {"", 4, 1, INT32_MAX, 16, 25, 9, true, 1},
    {"ice40", 3, 1, 32, 24, 0, 0, false, 1.6},
    {"ecp5", 3, 1, 8, 12, 18, 0, false, 1.6},
    {"xc7", 5, 1, INT32_MAX, 6, 25, 9, true, 1},
};

const struct fabric *fabric_find(const char *name)
{
    for (size_t k = 1; name && k < sizeof FABRICS / sizeof *FABRICS; k++)
        if (strcmp(FABRICS[k].name, name) == 0)
            return &FABRICS[k];
    return name ? NULL : &FABRICS[0];
}
