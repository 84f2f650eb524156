#include "index/entities/resolution.h"
