// What a job did: the tree of its steps, with the rows in and out of each.

#ifndef AKIN_CLEANSE_JOB_SUMMARY_H_
#define AKIN_CLEANSE_JOB_SUMMARY_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "cleanse/job/step.h"

namespace akin::cleanse {

// A line for each step and each branch, below a heading.
std::string TreeText(const Branch& main_branch);

std::string TreeJson(const Branch& main_branch);
inline constexpr std::string_view kTreeJsonStart = "{\n  \"steps\": [";

// Prints each step's sample on standard output.
absl::Status PrintSamples(const Branch& branch);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_JOB_SUMMARY_H_
