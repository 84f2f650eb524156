// Keeps rows with conflicting numbers out of one group, even when a third row is like both.

#ifndef AKIN_INDEX_GROUPING_NUMBER_GUARD_H_
#define AKIN_INDEX_GROUPING_NUMBER_GUARD_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "index/grouping/graph.h"
#include "index/grouping/linkage.h"
#include "index/neighbours/comparer.h"
#include "index/tokens/token_index.h"

namespace akin {

// Remembers, for each group, a member for each way in which its members are numbered. Groups are
// named by their heads. Not thread-safe.
class NumberGuard final : public JoinGuard {
 public:
  // All three outlive the guard.
  NumberGuard(const TokenIndex& index, std::span<const FuzzyColumn> columns, const Limits& limits);

  bool Allows(RecordId head, RecordId other) override;
  // The same for a caller that knows what Limits::AllowNumbers() says of two records.
  bool Allows(RecordId head, RecordId other,
              absl::FunctionRef<bool(RecordId, RecordId)> agree) const;
  void Join(RecordId head, RecordId other) override;

 private:
  struct Sample {
    RecordId record = 0;
    uint64_t numbers = 0;
  };
  using Samples = absl::InlinedVector<Sample, 2>;

  Samples SamplesOf(RecordId head) const;

  const TokenIndex& index_;
  const Limits& limits_;
  Comparer comparer_;
  bool active_;
  // Of the groups that have several records.
  absl::flat_hash_map<RecordId, Samples> samples_;
};

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_NUMBER_GUARD_H_
