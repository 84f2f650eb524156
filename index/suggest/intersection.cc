#include "index/suggest/intersection.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#include "absl/container/inlined_vector.h"
#include "base/processor.h"

namespace akin::suggest {
namespace {

// Records are handed over in batches, so that their cache misses overlap.
constexpr size_t kBatch = 16;
// Looking at a record costs about as much as this many postings.
constexpr size_t kPostingsPerVisit = 24;
// Vector instructions read so many words of a bitmap in the time of one posting.
constexpr size_t kWordsPerPosting = 4;

// Says whether any bit is left.
AKIN_VECTORISED bool AndWith(std::span<const uint64_t> other, uint64_t* __restrict words) {
  uint64_t any = 0;
  for (size_t i = 0; i < other.size(); ++i) any |= words[i] &= other[i];
  return any != 0;
}

}  // namespace

const Bitmap* Intersection::ReadyBitmapOf(const Clause& clause) const {
  if (const auto made = made_.find(&clause); made != made_.end()) return &made->second;
  return clause.terms.size() == 1 ? index_.BitmapOf(clause.terms.front().range) : nullptr;
}

const Bitmap* Intersection::BitmapOf(const Clause& clause) {
  if (const Bitmap* ready = ReadyBitmapOf(clause)) return ready;
  Bitmap bitmap = index_.EmptyBitmap();
  if (!budget_.Spend(bitmap.size() / kWordsPerPosting)) return nullptr;
  for (const Clause::Terms& terms : clause.terms) {
    if (const Bitmap* stored = index_.BitmapOf(terms.range)) {
      if (!budget_.Spend(bitmap.size() / kWordsPerPosting)) return nullptr;
      std::ranges::transform(bitmap, *stored, bitmap.begin(), std::bit_or());
      continue;
    }
    const std::span<const Rank> postings = index_.PostingsOf(terms.range);
    if (!budget_.Spend(postings.size())) return nullptr;
    for (const Rank rank : postings) SetBit(bitmap, rank);
  }
  return &(made_[&clause] = std::move(bitmap));
}

bool Intersection::Sift(const Clause& clause) {
  const Bitmap* bitmap = BitmapOf(clause);
  if (bitmap == nullptr || !budget_.Spend(listed_.size())) return false;
  size_t kept = 0;
  for (const Rank rank : listed_) {
    listed_[kept] = rank;
    kept += HasBit(*bitmap, rank) ? 1 : 0;
  }
  listed_.resize(kept);
  return true;
}

void Intersection::Run(std::span<const Clause* const> clauses, std::span<const Clause> filters,
                       Take take) {
  absl::InlinedVector<const Clause*, 8> all(clauses.begin(), clauses.end());
  for (const Clause& filter : filters) all.push_back(&filter);
  std::ranges::sort(all, {}, [](const Clause* c) { return std::pair(c->postings, c->begin); });
  const Clause& rarest = *all.front();
  if (rarest.postings > index_.most_without_bitmap()) return ScanBitmaps(all, take);

  if (!budget_.Spend(rarest.postings)) return;
  listed_.clear();
  for (const Clause::Terms& terms : rarest.terms) {
    const std::span<const Rank> postings = index_.PostingsOf(terms.range);
    listed_.insert(listed_.end(), postings.begin(), postings.end());
  }
  // The bitmaps that cost nothing to make go first, and may leave too few for the others to pay.
  absl::InlinedVector<const Clause*, 8> unmade;
  for (const Clause* clause : std::span(all).subspan(1)) {
    if (ReadyBitmapOf(*clause) == nullptr) {
      unmade.push_back(clause);
    } else if (!Sift(*clause)) {
      return;
    }
  }
  for (const Clause* clause : unmade) {
    if (listed_.empty()) return;
    const bool is_filter = std::ranges::find(clauses, clause) == clauses.end();
    const size_t to_make = index_.size() / 64 / kWordsPerPosting +
                           std::min(clause->postings, 2 * index_.most_without_bitmap());
    if ((is_filter || to_make < kPostingsPerVisit * listed_.size()) && !Sift(*clause)) return;
  }
  TakeListed(take);
}

// Most searches want only the first few, so the list is sorted a stretch at a time.
void Intersection::TakeListed(Take take) {
  constexpr size_t kFirstStretch = 96;
  const bool is_sorted = std::ranges::is_sorted(listed_);
  std::span<Rank> rest = listed_;
  for (size_t size = kFirstStretch; !rest.empty(); size *= 4) {
    std::span<Rank> stretch = rest.first(std::min(size, rest.size()));
    if (!is_sorted) {
      std::ranges::nth_element(rest, rest.begin() + std::ssize(stretch) - 1);
      std::ranges::sort(stretch);
    }
    rest = rest.subspan(stretch.size());
    stretch = stretch.first(stretch.size() - std::ranges::unique(stretch).size());
    while (!stretch.empty()) {
      const size_t count = std::min(kBatch, stretch.size());
      if (!budget_.Spend(count * kPostingsPerVisit) || !take(stretch.first(count))) return;
      stretch = stretch.subspan(count);
    }
  }
}

void Intersection::ScanBitmaps(std::span<const Clause* const> clauses, Take take) {
  constexpr size_t kStretch = 128;
  absl::InlinedVector<std::span<const uint64_t>, 8> bitmaps;
  for (const Clause* clause : clauses) {
    const Bitmap* bitmap = BitmapOf(*clause);
    if (bitmap == nullptr) return;
    bitmaps.push_back(*bitmap);
  }
  listed_.clear();
  const auto flush = [&] {
    const bool goes_on = budget_.Spend(listed_.size() * kPostingsPerVisit) && take(listed_);
    listed_.clear();
    return goes_on;
  };
  std::array<uint64_t, kStretch> words;
  for (size_t begin = 0; begin < bitmaps.front().size(); begin += kStretch) {
    const size_t count = std::min(kStretch, bitmaps.front().size() - begin);
    if (!budget_.Spend(count * bitmaps.size() / kWordsPerPosting)) break;
    words.fill(~uint64_t{0});
    const auto leaves_any = [&](std::span<const uint64_t> bitmap) {
      return AndWith(bitmap.subspan(begin, count), words.data());
    };
    if (!std::ranges::all_of(bitmaps, leaves_any)) continue;
    for (size_t i = 0; i < count; ++i) {
      for (uint64_t word = words[i]; word != 0; word &= word - 1) {
        listed_.push_back((begin + i) * 64 + std::countr_zero(word));
        if (listed_.size() == kBatch && !flush()) return;
      }
    }
  }
  flush();
}

}  // namespace akin::suggest
