/* The linear forms of --space and --time. Private to src/design. */
#ifndef SYSTOLE_DESIGN_FORMS_H
#define SYSTOLE_DESIGN_FORMS_H

#include "map/row.h"

/* Parse up to two comma-separated forms and return how many. A bad text exits, naming "option". */
int forms_parse(const struct kernel *kernel, const struct stage *stage, const char *option,
                const char *text, struct row *rows);

#endif
