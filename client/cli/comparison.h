#include "client/frontend/comparison.h"
