#include "index/entities/byte_map.h"

#include <algorithm>
#include <utility>

#include "absl/hash/hash.h"
#include "index/entities/codec.h"

namespace akin {
namespace {

// Makes `pointer` the only one to its object, which it copies or makes if need be.
template <typename T>
T& Own(std::shared_ptr<T>& pointer) {
  if (pointer.use_count() != 1)
    pointer = pointer ? std::make_shared<T>(*pointer) : std::make_shared<T>();
  return *pointer;
}

struct BucketEntry {
  // The key and the value together, with their lengths.
  std::string_view whole;
  std::string_view value;
};

BucketEntry FindInBucket(std::string_view bucket, std::string_view key) {
  for (Decoder entries(bucket); !entries.at_end();) {
    const std::string_view from = entries.rest();
    const bool is_found = entries.Text() == key;
    const std::string_view value = entries.Text();
    if (is_found) return {from.substr(0, from.size() - entries.rest().size()), value};
  }
  return {};
}

}  // namespace

size_t ByteMap::BucketOf(std::string_view key) const {
  return absl::HashOf(key) & (pages_.size() * kBucketsInPage - 1);
}

std::string_view ByteMap::Find(std::string_view key) const {
  if (size_ == 0) return {};
  const size_t i = BucketOf(key);
  const std::shared_ptr<Page>& page = pages_[i / kBucketsInPage];
  if (!page || !(*page)[i % kBucketsInPage]) return {};
  return FindInBucket(*(*page)[i % kBucketsInPage], key).value;
}

std::string& ByteMap::OwnBucket(size_t bucket) {
  return Own(Own(pages_[bucket / kBucketsInPage])[bucket % kBucketsInPage]);
}

void ByteMap::Set(std::string_view key, std::string_view value) {
  if (size_ >= pages_.size() * kBucketsInPage * kMostInBucket) Grow();
  std::string& bucket = OwnBucket(BucketOf(key));
  if (const std::string_view old = FindInBucket(bucket, key).whole; !old.empty()) {
    bucket.erase(old.data() - bucket.data(), old.size());
    --size_;
  }
  if (value.empty()) return;
  PutText(bucket, key);
  PutText(bucket, value);
  ++size_;
}

void ByteMap::Grow() {
  constexpr size_t kTimesLarger = 4;
  const ByteMap old = std::exchange(*this, {});
  pages_.resize(old.pages_.empty() ? 1 : kTimesLarger * old.pages_.size());
  size_ = old.size_;
  old.ForEach([&](std::string_view key, std::string_view value) {
    std::string& bucket = OwnBucket(BucketOf(key));
    PutText(bucket, key);
    PutText(bucket, value);
  });
}

std::vector<std::string> ByteMap::Keys() const {
  std::vector<std::string> keys;
  ForEach([&](std::string_view key, std::string_view /*value*/) { keys.emplace_back(key); });
  std::ranges::sort(keys);
  return keys;
}

void ByteMap::ForEach(
    absl::FunctionRef<void(std::string_view key, std::string_view value)> visit) const {
  for (const std::shared_ptr<Page>& page : pages_) {
    for (size_t i = 0; page && i < kBucketsInPage; ++i) {
      if (!(*page)[i]) continue;
      for (Decoder entries(*(*page)[i]); !entries.at_end();) {
        const std::string_view key = entries.Text();
        visit(key, entries.Text());
      }
    }
  }
}

}  // namespace akin
