/* What other tools need of a design: a file list, a template, a FuseSoC core and a constraint. */
#ifndef SYSTOLE_BUNDLE_KIT_H
#define SYSTOLE_BUNDLE_KIT_H

#include "bundle/manifest.h"
#include "bundle/testbench.h"

/* Return those files. "tests" lists the paths of the testbenches and their vectors. */
design_files kit_files(struct arena *arena, const struct design *design, const path_list *tests);

#endif
