/* A design's data sheet. */
#ifndef SYSTOLE_BUNDLE_SHEET_H
#define SYSTOLE_BUNDLE_SHEET_H

#include "design/design.h"

/* Return it, in Markdown. */
const char *sheet_text(struct arena *arena, const struct design *design);

#endif
