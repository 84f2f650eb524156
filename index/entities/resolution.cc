#include "index/entities/resolution.h"

namespace akin {

Resolution::Resolution() = default;

}  // namespace akin
