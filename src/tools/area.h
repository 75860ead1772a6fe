/* What a synthesised netlist uses, and in which part of the design. */
#ifndef SYSTOLE_TOOLS_AREA_H
#define SYSTOLE_TOOLS_AREA_H

#include "base/arena.h"
#include "tools/family.h"

#include <jansson.h>
#include <stdint.h>

enum part { PART_ARRAY, PART_CONTROL, PART_BUFFERS, PART_COUNT };

struct cell_count {
    const char *type;
    int64_t count;
};

struct area {
    int64_t total[RESOURCE_COUNT];
    int64_t parts[PART_COUNT][RESOURCE_COUNT];
    VEC(struct cell_count) cells;
};

const char *part_name(enum part part);

/*
 * Count the cells of a flat "module" in Yosys's JSON. Registers carry their part's name in the
 * attribute "part", and all other cells count with the nearest register that they feed; those
 * that feed none count as "outside".
 */
struct area area_measure(struct arena *arena, const struct family *family, json_t *module,
                         enum part outside);

#endif
