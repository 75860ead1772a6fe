/* Rows along which the dependences point forwards. Private to src/map. */
#ifndef SYSTOLE_MAP_FORWARD_H
#define SYSTOLE_MAP_FORWARD_H

#include "map/frame.h"
#include "recur/recurrence.h"

/*
 * Return "frame" with rows under which each cyclic dependence is lexicographically positive, as
 * far as there are such rows.
 */
struct frame frame_schedule(struct frame frame, const struct recurrence *recurrence);

#endif
