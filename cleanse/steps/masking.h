// `lookup` and `group` add columns that repeat an input column, such as name_clean and ref_name.
// Masking the one must not leave its values in the others.

#ifndef AKIN_CLEANSE_STEPS_MASKING_H_
#define AKIN_CLEANSE_STEPS_MASKING_H_

#include <cstddef>
#include <string>
#include <vector>

#include "cleanse/job/job.h"

namespace akin::cleanse {

// The positions of those of `columns` that repeat the column `name`, even through a rename.
std::vector<size_t> CopiesOf(const std::string& name, const Columns& columns, Job& job);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_STEPS_MASKING_H_
