#define READER_PATH "data.csv"
#include "reader.h"
