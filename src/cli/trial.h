/* A test of a design, as sim and synth --verify set it up and run it. */
#ifndef SYSTOLE_CLI_TRIAL_H
#define SYSTOLE_CLI_TRIAL_H

#include "cli/options.h"
#include "tools/simulate.h"

/* Return the simulator and test modes asked for, or exit if that simulator is not installed. */
struct simulation trial_options(const struct request *request, const struct kernel *kernel);

/* Return how many problems to run unless told: enough to warm the design up, if time allows. */
int64_t trial_problems(const struct design *design, enum simulator simulator);

/* Simulate the bundle in "folder", and keep its trace, if any, where the user will look. */
struct verdict trial_run(const struct request *request, const struct design *design,
                         const char *folder, const struct simulation *simulation);

#endif
