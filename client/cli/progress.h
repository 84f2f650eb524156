#include "client/frontend/progress.h"
