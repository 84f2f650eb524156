// A map from bytes to bytes, whose copies share their memory.

#ifndef AKIN_INDEX_ENTITIES_BYTE_MAP_H_
#define AKIN_INDEX_ENTITIES_BYTE_MAP_H_

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"

namespace akin {

// A hash table in pages of buckets. A copy takes only the list of pages, and a change then copies
// one page and one bucket. A map that has been copied must not change while the copy is in use.
class ByteMap {
 public:
  size_t size() const { return size_; }

  // Empty if there is no entry. Valid until this map next changes.
  std::string_view Find(std::string_view key) const;

  // An empty `value` erases. Neither may point into this map.
  void Set(std::string_view key, std::string_view value);

  // In order.
  std::vector<std::string> Keys() const;

  // In no order.
  void ForEach(absl::FunctionRef<void(std::string_view key, std::string_view value)> visit) const;

 private:
  static constexpr size_t kBucketsInPage = 64;
  static constexpr size_t kMostInBucket = 16;

  // A bucket is its keys and values in turn, as texts of codec.h.
  using Page = std::array<std::shared_ptr<std::string>, kBucketsInPage>;

  size_t BucketOf(std::string_view key) const;
  std::string& OwnBucket(size_t bucket);
  void Grow();

  std::vector<std::shared_ptr<Page>> pages_;
  size_t size_ = 0;
};

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_BYTE_MAP_H_
