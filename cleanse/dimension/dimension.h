// The `dimension` step: loads rows into a slowly changing dimension.

#ifndef AKIN_CLEANSE_DIMENSION_DIMENSION_H_
#define AKIN_CLEANSE_DIMENSION_DIMENSION_H_

#include <memory>

#include "cleanse/job/step.h"

namespace akin::cleanse {

std::unique_ptr<Step> NewDimension();

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_DIMENSION_DIMENSION_H_
