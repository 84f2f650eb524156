#include "client/frontend/flags.h"
