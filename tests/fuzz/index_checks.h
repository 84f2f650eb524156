// What must hold for the answers of any index.

#ifndef AKIN_TESTS_FUZZ_INDEX_CHECKS_H_
#define AKIN_TESTS_FUZZ_INDEX_CHECKS_H_

#include <vector>

#include "index/search/index.h"

namespace akin::fuzz {

// Starting threads would take longer than the work.
inline const Work kOneThread{.threads = 1};

// A few invented customers, with a column of most kinds.
Definition CustomerDefinition();
Rows CustomerRows();

// Looks the inputs up with every option that describes a match, and checks that each score is from
// 0 to 1. Gives no answers if the inputs are refused.
std::vector<Answer> LookUpChecked(const Index& index, const Rows& inputs, bool exhaustive = false);

// Groups the rows, and checks the scores and that each canonical row is its own.
void GroupChecked(const Index& index);

// Does both, with inputs like the customers. The index has their header.
void UseCustomers(const Index& index);

}  // namespace akin::fuzz

#endif  // AKIN_TESTS_FUZZ_INDEX_CHECKS_H_
