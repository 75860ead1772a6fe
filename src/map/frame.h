/* Unimodular matrices, and the row operations that keep them so.  */
#ifndef SYSTOLE_MAP_FRAME_H
#define SYSTOLE_MAP_FRAME_H

#include "map/basis.h"

/* "columns" is always the inverse of "rows". */
struct frame {
    int count;
    struct row rows[MAX_INDICES], columns[MAX_INDICES];
    bool overflowed; /* an entry grew past any use */
};

struct frame frame_identity(int count);

/* Add "factor" times row "from" to row "to". */
void frame_add(struct frame *frame, int to, int64_t factor, int from);
void frame_negate(struct frame *frame, int row);
void frame_swap(struct frame *frame, int a, int b);

/*
 * Make "row" the row number "position", changing none before it. Return false if no unimodular
 * matrix starts with those rows and that one.
 */
bool frame_insert(struct frame *frame, int position, const struct row *row);

/*
 * Return "frame" with rows under which each cyclic dependence is lexicographically positive, as
 * far as there are such rows.
 */
struct frame frame_schedule(struct frame frame, const struct recurrence *recurrence);

/* Return the basis with the rows of "frame", measured on the stage's points. */
struct basis *basis_of_frame(struct arena *arena, const struct recurrence *recurrence,
                             const struct frame *frame);

#endif
