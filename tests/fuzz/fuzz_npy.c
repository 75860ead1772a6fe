#define READER_PATH "data.npy"
#include "reader.h"
