/* The kernel's part of the command that makes a design again, which its header quotes. */
#ifndef SYSTOLE_CLI_RECIPE_H
#define SYSTOLE_CLI_RECIPE_H

#include "cli/options.h"

/* Return the file, -D, --bind and --runtime as a shell would need them, with no folders. */
const char *recipe_text(const struct request *request);

#endif
