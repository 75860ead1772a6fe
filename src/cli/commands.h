/* The commands, one to a file. */
#ifndef SYSTOLE_CLI_COMMANDS_H
#define SYSTOLE_CLI_COMMANDS_H

#include "cli/options.h"

extern const struct command command_check, command_run, command_map, command_emit, command_sim,
    command_synth, command_view;

#endif
