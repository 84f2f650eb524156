// Answers a batch of inputs so that no row, or entity, is given twice.

#ifndef AKIN_INDEX_ASSIGNMENT_ONE_TO_ONE_H_
#define AKIN_INDEX_ASSIGNMENT_ONE_TO_ONE_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "index/search/answer.h"

namespace akin {

// Each confidence becomes the probability of the match given that no two inputs mean one row, and
// the answers are the assignment with the greatest total of those. An input that shares no
// candidate with another keeps its answer. A row that a person decided on goes to that input.
//
// The order of the inputs matters only between equal ones. Not thread-safe.
class OneToOne {
 public:
  // Of each input, so many of the best candidates take part.
  static constexpr int kCandidates = 10;

  explicit OneToOne(const LookupOptions& options);

  // What to look the inputs up with.
  const LookupOptions& search_options() const { return search_options_; }

  // Takes the next inputs, and what such a lookup gave. The index must outlive this.
  void Add(const Rows& inputs, std::vector<Answer> answers);

  const Rows& inputs() const { return inputs_; }
  // About how much memory it holds.
  size_t bytes() const { return bytes_; }

  // Call it once, after the last Add().
  absl::Status Assign(const Work& work = {});

  // After Assign(), once for each input. It has one match at most.
  Answer TakeAnswer(size_t input);

 private:
  // A Match in a quarter of the memory, since millions are held.
  struct HeldMatch {
    Row row;
    uint64_t entity = 0;
    double similarity = 0;
    // By itself, and in the batch.
    double prior = 0;
    double confidence = 0;
    // Only if the match has more than its scores.
    std::unique_ptr<Match> whole;
    // The number of its row, or entity, among all that the batch wants.
    uint32_t target = 0;
    bool decided = false;
    // It did before the assignment. That its rival is taken makes a row likelier, but not safe.
    bool needs_review = false;
  };

  // Who wants a row, or entity.
  struct Demand {
    uint32_t inputs = 0;
    bool decided = false;
  };

  static constexpr uint32_t kNoCandidate = UINT32_MAX;

  std::vector<Demand> NumberTargets();
  absl::Status AssignRivals(std::span<const uint32_t> rivals, std::span<const Demand> demands,
                            const Work& work);
  bool MayBeGiven(const HeldMatch& candidate, const HeldMatch& first) const;

  const LookupOptions options_;
  LookupOptions search_options_;
  Rows inputs_;
  // The candidates of all the inputs, and where those of each start.
  std::deque<HeldMatch> candidates_;
  std::vector<uint32_t> starts_ = {0};
  // The same number for each candidate.
  std::deque<double> column_similarities_;
  size_t bytes_ = 0;
  // For each input, a position in `candidates_`.
  std::vector<uint32_t> chosen_;
};

}  // namespace akin

#endif  // AKIN_INDEX_ASSIGNMENT_ONE_TO_ONE_H_
