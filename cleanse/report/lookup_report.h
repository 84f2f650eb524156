// The page that `lookup --report` writes. It takes constant memory.

#ifndef AKIN_CLEANSE_REPORT_LOOKUP_REPORT_H_
#define AKIN_CLEANSE_REPORT_LOOKUP_REPORT_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cleanse/report/parts.h"
#include "client/cells.h"

namespace akin::cleanse {

class LookupReport {
 public:
  struct Subject {
    std::string title;
    // Where the compared values are, in an input and in a reference row.
    std::vector<ShownColumn> input_columns;
    std::vector<ShownColumn> reference_columns;
    double accept = 0;
  };

  struct Candidate {
    std::vector<std::string_view> row;
    double confidence = 0;
  };

  explicit LookupReport(Subject subject) : subject_(std::move(subject)) {}

  // One of these for each input, in order.
  void AddUnanswered() { ++rows_; }
  void AddAnswer(bool accepted, double confidence, double similarity);
  // Offers the input that was added last for a closer look.
  void AddDoubt(Cells input, bool accepted, const Candidate& best,
                const std::optional<Candidate>& runner_up,
                const std::vector<std::string_view>& reasons);

  std::string Page() const;

 private:
  static constexpr std::array kAccepts = {0.6, 0.7, 0.8, 0.9, 0.95, 0.99};
  static constexpr std::array kThresholds = {0.5, 0.6, 0.7, 0.8, 0.9, 1.0};

  struct Doubt {
    uint64_t number = 0;
    Excerpt best;
    double confidence = 0;
    // Empty if there is none.
    Excerpt runner_up;
    double runner_up_confidence = 0;
    std::vector<std::string> reasons;
  };

  // The answers that pass a limit.
  struct Tally {
    void Add(double confidence) {
      ++answers;
      wrong += 1 - confidence;
    }
    Html Wrong() const;

    uint64_t answers = 0;
    double wrong = 0;
  };

  Html Limits() const;
  static Html Doubts(const Shortlist<Doubt>& doubts);

  const Subject subject_;
  uint64_t rows_ = 0;
  uint64_t answered_ = 0;
  uint64_t accepted_ = 0;
  Histogram histogram_;
  std::array<Tally, kAccepts.size()> by_accept_;
  std::array<Tally, kThresholds.size()> by_threshold_;
  Shortlist<Doubt> weakest_matches_;
  Shortlist<Doubt> closest_calls_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_REPORT_LOOKUP_REPORT_H_
