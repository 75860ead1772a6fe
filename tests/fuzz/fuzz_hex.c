#define READER_PATH "data.hex"
#include "reader.h"
