/* --pack, --video, --check-tlast and --endless, checked against the kernel. Private to driver. */
#ifndef SYSTOLE_DRIVER_FRAMINGS_H
#define SYSTOLE_DRIVER_FRAMINGS_H

#include "driver/config.h"

/* Return the framing of each stream, by array->id, once "config" has its lanes and held arrays. */
struct framing *framings_read(struct arena *arena, const struct kernel *kernel,
                              const struct config *config);

/* Return the most rows of an endless array that --lanes puts in one beat. */
int framings_rows_per_beat(const struct kernel *kernel, const struct config *config);

#endif
