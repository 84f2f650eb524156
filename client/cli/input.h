#include "client/frontend/input.h"
