/* The words that generated code cannot use as names. */
#ifndef SYSTOLE_BASE_RESERVED_H
#define SYSTOLE_BASE_RESERVED_H

#include <stdbool.h>

/* Is "name" a keyword of Verilog-2005, SystemVerilog or C++? */
bool reserved_word(const char *name);

#endif
