/* What the host sets before a run: the registers, and the scratch area that one points at. */
#ifndef SYSTOLE_TILE_REGISTERS_H
#define SYSTOLE_TILE_REGISTERS_H

#include "tile/bus.h"
#include "tile/figures.h"
#include "tile/pass.h"

/* The registers from here on are the kernel's own. */
enum { FIRST_ARGUMENT = 0x20, SCRATCH_ALIGNMENT = 8 };

typedef VEC(struct pass *) passes;

/* Where a local array or a face lies in the scratch area. */
struct plot {
    const struct array *array;
    wide offset, strides[MAX_RANK];
};

struct register_map {
    register_list registers;
    int end; /* the offset after the last */
    VEC(struct plot) plots;
    int64_t scratch_bytes;
};

/* Exit if the scratch area is larger than the addresses reach. */
struct register_map register_map_new(struct arena *arena, const struct kernel *kernel, passes all,
                                     const struct bus *bus);

/* Return the number of a register, which must exist. */
int register_find(const struct register_map *map, enum register_kind kind,
                  const struct array *array, int index);

/* Return the plot of "array", or NULL. */
const struct plot *register_plot(const struct register_map *map, const struct array *array);

#endif
