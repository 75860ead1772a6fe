/* What a recording among the inputs decides: the length of the problem, and the outputs' rate. */
#ifndef SYSTOLE_DRIVER_RECORDING_H
#define SYSTOLE_DRIVER_RECORDING_H

#include "driver/request.h"
#include "harness/data/batch.h"

/* Return -D settings for the parameters that are a recording's first extent, and have none. */
settings recording_defines(const struct request *request, const struct kernel *kernel);

/* Return the value for --size that the recordings' lengths give, or NULL. */
const char *recording_sizes(const struct request *request, const struct kernel *kernel);

/* Return the first recording's rate, scaled if "batch" is a whole factor off in length; or 0. */
int recording_rate(const struct request *request, const struct batch *batch);

#endif
