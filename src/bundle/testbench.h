/* The two testbenches of a design, and the Makefile that runs them. They know only its ports. */
#ifndef SYSTOLE_BUNDLE_TESTBENCH_H
#define SYSTOLE_BUNDLE_TESTBENCH_H

#include "design/design.h"

typedef VEC(struct design_file) design_files;

/* Return their files. They run "problems" problems unless told otherwise. */
design_files testbench_files(struct arena *arena, const struct design *design, int64_t problems);

/* Return the paths of the design's sources, with a space between them. */
const char *design_source_list(struct arena *arena, const struct design *design);

bool stream_is_input(const struct design_stream *stream);

/* Return what the names of the stream's ports start with, as "s_axis_A". */
const char *stream_port(struct arena *arena, const struct design_stream *stream);

#endif
