#include "map/frame.h"

#include <stdlib.h>

struct frame frame_identity(int count)
{
    struct frame frame = {.count = count};

    for (int k = 0; k < count; k++)
        frame.rows[k].at[k] = frame.columns[k].at[k] = 1;
    return frame;
}

void frame_add(struct frame *frame, int to, int64_t factor, int from)
{
    for (int k = 0; k < frame->count; k++) {
        wide row = frame->rows[to].at[k] + (wide)factor * frame->rows[from].at[k];
        wide column = frame->columns[from].at[k] - (wide)factor * frame->columns[to].at[k];

        frame->overflowed |= wide_abs(row) > MAX_FRAME_ENTRY || wide_abs(column) > MAX_FRAME_ENTRY;
        if (frame->overflowed)
            return;
        frame->rows[to].at[k] = (int64_t)row;
        frame->columns[from].at[k] = (int64_t)column;
    }
}

void frame_negate(struct frame *frame, int row)
{
    frame->rows[row] = row_scaled(frame->rows[row], -1);
    frame->columns[row] = row_scaled(frame->columns[row], -1);
}

void frame_swap(struct frame *frame, int a, int b)
{
    struct row row = frame->rows[a], column = frame->columns[a];

    frame->rows[a] = frame->rows[b];
    frame->columns[a] = frame->columns[b];
    frame->rows[b] = row;
    frame->columns[b] = column;
}

/* Euclid's algorithm on the coefficients of "row" in the frame leaves one of them, their gcd. */
bool frame_insert(struct frame *frame, int position, const struct row *row)
{
    for (int k = position + 1; k < frame->count; k++) {
        while (!frame->overflowed && row_dot(row, frame->columns[k].at) != 0) {
            int64_t own = row_dot(row, frame->columns[position].at);

            frame_add(frame, k, own / row_dot(row, frame->columns[k].at), position);
            frame_swap(frame, position, k);
        }
    }
    if (position >= frame->count || llabs(row_dot(row, frame->columns[position].at)) != 1)
        return false;
    if (row_dot(row, frame->columns[position].at) < 0)
        frame_negate(frame, position);
    for (int k = 0; k < position; k++)
        frame_add(frame, position, row_dot(row, frame->columns[k].at), k);
    return !frame->overflowed;
}
