/* A quick estimate of a mapping's area, for ranking. Private to src/map. */
#ifndef SYSTOLE_MAP_ESTIMATE_H
#define SYSTOLE_MAP_ESTIMATE_H

#include "map/access.h"

/* Fill in mapping->logic and mapping->memory. */
void mapping_estimate(struct mapping *mapping, const accesses *all);

#endif
