#define READER_PATH "data.pgm"
#include "reader.h"
