/* What --in, --size, --copies and --seed ask of the problems. */
#ifndef SYSTOLE_CLI_AGENDA_H
#define SYSTOLE_CLI_AGENDA_H

#include "cli/options.h"
#include "data/workload.h"

/* "design" is NULL if no hardware will run the problems; then every size must be legal. */
struct agenda agenda_read(const struct request *request, const struct kernel *kernel,
                          const struct design *design);

#endif
