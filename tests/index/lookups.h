// A fixture for lookups in small tables.

#ifndef AKIN_TESTS_INDEX_LOOKUPS_H_
#define AKIN_TESTS_INDEX_LOOKUPS_H_

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

#include "tests/index/tables.h"

namespace akin {

class Lookup : public testing::Test {
 protected:
  Answer Ask(const std::string& input, const Lines& reference, const LookupOptions& options = {},
             const Adjust& adjust = {}) {
    indexes_.push_back(IndexOf(reference, adjust));
    return indexes_.back()->Lookup(RowsOf({input}), options).value()[0];
  }

  // The rows of all answers; "" for an input that has none.
  Lines Found(const Lines& inputs, const Lines& reference, const LookupOptions& options = {},
              const Adjust& adjust = {}) {
    Lines found;
    for (const std::string& input : inputs) {
      const Answer answer = Ask(input, reference, options, adjust);
      if (answer.empty()) found.emplace_back();
      for (const Match& match : answer) found.push_back(LineOf(match.row));
    }
    return found;
  }

  bool IsSure(const std::string& input, const Lines& reference) {
    return !SureRow(input, reference).empty();
  }

  // The row that is a match with no need of review, or "".
  std::string SureRow(const std::string& input, const Lines& reference, const Adjust& adjust = {}) {
    const Answer answer = Ask(input, reference, {}, adjust);
    return !answer.empty() && answer[0].verdict == Verdict::kMatch ? LineOf(answer[0].row) : "";
  }

 private:
  // Answers point into them.
  std::vector<std::shared_ptr<const Index>> indexes_;
};

}  // namespace akin

#endif  // AKIN_TESTS_INDEX_LOOKUPS_H_
