/* Unimodular matrices, and the row operations that keep them so. */
#ifndef SYSTOLE_MAP_FRAME_H
#define SYSTOLE_MAP_FRAME_H

#include "map/row.h"

enum { MAX_FRAME_ENTRY = 1 << 24 };

/* "columns" is always the inverse of "rows". */
struct frame {
    int count;
    struct row rows[MAX_INDICES], columns[MAX_INDICES];
    bool overflowed; /* an entry grew past MAX_FRAME_ENTRY */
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

#endif
