#!/bin/sh
# Usage: embed.sh FILE...
# Prints the C source that implements src/base/embedded.h for these files.
set -eu

cat <<'END'
#include "base/embedded.h"

#include <assert.h>
#include <string.h>

const char *embedded_file(const char *path)
{
END
for file; do
    printf '    if (strcmp(path, "%s") == 0)\n        return ""\n' "$file"
    od -An -v -to1 "$file" | sed 's/  */\\/g; s/\\$//; s/.*/"&"/'
    echo ';'
done
cat <<'END'
    assert(!path && "no such embedded file");
    return NULL;
}
END
