// Groups of records that can be joined.

#ifndef AKIN_INDEX_GROUPING_PARTITION_H_
#define AKIN_INDEX_GROUPING_PARTITION_H_

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "index/tokens/token_index.h"

namespace akin {

// Union-find, with each group's members in a ring. A group is named by its head.
class Partition {
 public:
  explicit Partition(size_t records) : parents_(records), sizes_(records, 1) {
    std::iota(parents_.begin(), parents_.end(), 0);
    next_ = parents_;
  }

  RecordId HeadOf(RecordId record) {
    while (parents_[record] != record) record = parents_[record] = parents_[parents_[record]];
    return record;
  }

  uint32_t SizeOf(RecordId head) const { return sizes_[head]; }

  // Both are heads, and `head` stays one.
  void Join(RecordId head, RecordId other) {
    parents_[other] = head;
    sizes_[head] += sizes_[other];
    std::swap(next_[head], next_[other]);
  }

  // Whether `holds` for each member of the group, the head first. Stops at the first that fails.
  template <typename Holds>
  bool All(RecordId head, Holds holds) const {
    RecordId member = head;
    do {
      if (!holds(member)) return false;
      member = next_[member];
    } while (member != head);
    return true;
  }

  // For each record.
  std::vector<RecordId> Heads() {
    for (RecordId record = 0; record < parents_.size(); ++record) parents_[record] = HeadOf(record);
    return parents_;
  }

 private:
  std::vector<RecordId> parents_;
  std::vector<RecordId> next_;
  std::vector<uint32_t> sizes_;
};

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_PARTITION_H_
