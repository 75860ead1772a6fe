/* A design's file list, instance template, FuseSoC core, clock constraint and data sheet. */
#ifndef SYSTOLE_BUNDLE_KIT_H
#define SYSTOLE_BUNDLE_KIT_H

#include "bundle/manifest.h"
#include "bundle/testbench.h"

/* Return those files. "tests" lists the paths of the testbenches and their vectors. */
design_files kit_files(struct arena *arena, const struct design *design, const path_list *tests);

#endif
