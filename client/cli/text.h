#include "client/frontend/text.h"
