/* The options that shape the hardware, checked against the kernel. Private to src/design. */
#ifndef SYSTOLE_DESIGN_WISHES_H
#define SYSTOLE_DESIGN_WISHES_H

#include "design/compile.h"
#include "map/search.h"
#include "plan/plan.h"
#include "textbook/textbook.h"

struct stage_wishes {
    bool unpartitioned;
    enum reading reading;
    struct request request;
    struct textbook_request textbook;
    const char *array, *space, *time, *links; /* as typed; all but "array" may be NULL */
    int row;                                  /* of the stage's list, from 1; or 0 */
};

struct wishes {
    const struct choices *choices;
    const char *top;
    struct stage_wishes *stages; /* by stage->id */
    enum reading *readings;      /* likewise */
    int *lanes;                  /* by array->id, or 0 */
    bool *whole, *held;          /* likewise */
    struct fabric fabric;
};

/* Return the choices as numbers. A bad one exits. */
struct wishes wishes_read(struct arena *arena, const struct kernel *kernel,
                          const struct choices *choices);

/* Fill in "own", which is all zeros, for a stage of the kernel or one that was split off it. */
void wishes_read_stage(const struct choices *choices, const struct kernel *kernel,
                       const struct stage *stage, struct stage_wishes *own);

/* Return how many axes --space asks of the stages without an --array; 0 for any. */
int wishes_open_axes(struct arena *arena, const struct kernel *kernel,
                     const struct choices *choices);

/* Return how a fixed array reads a system: a --space that mixes indices keeps sums as written. */
enum reading wishes_reading(const struct row *space, int axis_count);

/* Whether --dump names "pass". */
bool wishes_dump(const struct wishes *wishes, const char *pass);

/* Exit if --dump names a pass after the mappings, which is as far as "command" goes. */
void wishes_stop_at_mappings(const struct choices *choices, const char *command);

#endif
