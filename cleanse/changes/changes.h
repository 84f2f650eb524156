// The `changes` source: what has changed in a table since the last run.

#ifndef AKIN_CLEANSE_CHANGES_CHANGES_H_
#define AKIN_CLEANSE_CHANGES_CHANGES_H_

#include <memory>

#include "cleanse/job/step.h"

namespace akin::cleanse {

std::unique_ptr<Step> NewChanges();

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_CHANGES_CHANGES_H_
