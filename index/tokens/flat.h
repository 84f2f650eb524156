// Flat arrays that are the same in memory and in a file.

#ifndef AKIN_INDEX_TOKENS_FLAT_H_
#define AKIN_INDEX_TOKENS_FLAT_H_

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace akin {

// An empty vector with room for `capacity` elements that will be read at random. Huge pages, where
// the system grants them, spare such reads most misses in the address cache.
template <typename T>
std::vector<T> ReserveHuge(size_t capacity) {
  constexpr size_t kHugePage = size_t{2} << 20;
  std::vector<T> vector;
  vector.reserve(capacity);
  void* start = vector.data();
  size_t bytes = capacity * sizeof(T);
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
  return vector;
}

template <typename T>
std::vector<T> ArrayOf(size_t size) {
  std::vector<T> vector = ReserveHuge<T>(size);
  vector.resize(size);
  return vector;
}

// Owns its elements when it was built, and views them when it was mapped.
template <typename T>
class FlatArray {
 public:
  FlatArray() = default;
  FlatArray(std::vector<T> owned)  // NOLINT(google-explicit-constructor)
      : owned_(std::move(owned)), view_(owned_) {}
  FlatArray(const FlatArray&) = delete;
  FlatArray& operator=(const FlatArray&) = delete;
  FlatArray(FlatArray&&) noexcept = default;
  FlatArray& operator=(FlatArray&&) noexcept = default;
  ~FlatArray() = default;

  const T& operator[](size_t i) const { return view_[i]; }
  size_t size() const { return view_.size(); }
  std::span<const T> all() const { return view_; }
  std::span<const T> Between(size_t begin, size_t end) const {
    return view_.subspan(begin, end - begin);
  }

  std::span<const std::byte> bytes() const { return std::as_bytes(view_); }
  void View(std::span<const std::byte> bytes) {
    view_ = {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

 private:
  std::vector<T> owned_;
  std::span<const T> view_;
};

// Whether `offsets` cut all of `size` items into ranges.
template <typename Offset>
bool AreOffsetsInto(std::span<const Offset> offsets, size_t size) {
  return !offsets.empty() && offsets.front() == 0 && offsets.back() == size &&
         std::ranges::is_sorted(offsets);
}

// Many lists, end to end.
template <typename T>
struct Lists {
  // `generate(add)` calls `add(list, item)` for every item. It runs twice, and must do the same.
  template <typename Generate>
  static Lists Collect(size_t lists, Generate generate) {
    auto starts = ArrayOf<uint32_t>(lists + 2);
    generate([&](size_t list, const T&) { ++starts[list + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    auto items = ArrayOf<T>(starts.back());
    generate([&](size_t list, const T& item) { items[starts[list + 1]++] = item; });
    starts.pop_back();
    return {std::move(starts), std::move(items)};
  }

  bool IsWellFormed() const { return AreOffsetsInto(starts.all(), items.size()); }

  size_t size() const { return starts.size() - 1; }
  std::span<const T> operator[](size_t list) const {
    return items.Between(starts[list], starts[list + 1]);
  }

  template <typename Visit>
  void ForEachArray(Visit visit) {
    visit(starts);
    visit(items);
  }

  FlatArray<uint32_t> starts;
  FlatArray<T> items;
};

}  // namespace akin

#endif  // AKIN_INDEX_TOKENS_FLAT_H_
