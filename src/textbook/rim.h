/*
 * Lee and Kedem's linear arrays, which meet their buffers at the two ends only. A word rides its
 * link from one end to the other, through PEs that are busy with other points or with none.
 * Private to src/textbook.
 */
#ifndef SYSTOLE_TEXTBOOK_RIM_H
#define SYSTOLE_TEXTBOOK_RIM_H

#include "textbook/nest.h"

/* Whether all traffic moves, and reaches each PE in a cycle in which that PE's counters step. */
bool rim_can_pass(const struct locality *locality, const struct allocation *allocation,
                  const struct nest *nest, const struct row *time);

/*
 * Give "mapping", which meets their conditions and passes rim_can_pass, such a recurrence and a
 * nest long enough for it. Return NULL, or an array whose words no link can carry to or from an
 * end.
 */
const struct array *rim_confine(struct recurrences *all, struct mapping *mapping);

#endif
