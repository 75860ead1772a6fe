/* The command line: what each command and option is, and what was typed. */
#ifndef SYSTOLE_CLI_OPTIONS_H
#define SYSTOLE_CLI_OPTIONS_H

#include "design/compile.h"

/* Each command takes some of these groups of options. */
enum option_group {
    GROUP_KERNEL = 1 << 0,
    GROUP_HARDWARE = 1 << 1,
    GROUP_FOLDER = 1 << 2,
    GROUP_INPUTS = 1 << 3,
    GROUP_OUTPUTS = 1 << 4,
    GROUP_TEST = 1 << 5,
    GROUP_SYNTH = 1 << 6,
    GROUP_VECTORS = 1 << 7,
    GROUP_PICTURE = 1 << 8,
};

typedef VEC(const char *) word_list;

struct request;

struct command {
    const char *name;
    const char *synopsis; /* what must follow the name */
    const char *summary;
    const char *example;
    unsigned groups;
    void (*run)(const struct request *request);
};

struct request {
    struct arena *arena;
    const struct command *command;
    const char *file;
    bool help, json;
    settings defines, binds;
    word_list runtime;
    struct choices choices;
    const char *folder, *picture;

    settings inputs, outputs;
    word_list sizes;
    const char *copies;
    int64_t seed;
    int64_t repeat; /* 0 if not given */

    const char *simulator, *whole;
    double stall, partial;
    int64_t reset_at;
    bool trace;

    bool pnr, verify, core;
    const char *device, *stage;
};

enum option_kind {
    OPTION_FLAG,     /* bool */
    OPTION_TEXT,     /* const char * */
    OPTION_CHOICE,   /* const char *: one of the words between the bars of its placeholder */
    OPTION_COUNT,    /* int64_t, from 1 */
    OPTION_SEED,     /* int64_t, from 0 */
    OPTION_FRACTION, /* double, from 0 and below 1 */
    OPTION_SETTING,  /* settings: [NAME=]VALUE */
    OPTION_NAMED,    /* settings: NAME=VALUE */
    OPTION_REPEATED, /* word_list: one for each use */
};

struct option {
    const char *name;
    const char *placeholder;
    enum option_kind kind;
    size_t field; /* its offset in a request */
    enum option_group group;
    const char *help;
};

/* It ends with an entry of zeros. */
extern const struct option option_table[];

/* Return the request in "words", which follow the command's name and end with NULL. */
struct request *request_parse(struct arena *arena, const struct command *command, char **words);

/* Return the items between the commas of an option's value, trimmed. None may be empty. */
word_list request_split(const struct request *request, const char *option, const char *value);

/* Exit with EXIT_BAD_USAGE, after the message and the command's usage. */
_Noreturn void request_fail(const struct request *request, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
