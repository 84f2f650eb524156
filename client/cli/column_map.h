#include "client/frontend/column_map.h"
