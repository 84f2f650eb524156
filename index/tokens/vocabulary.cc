#include "index/tokens/vocabulary.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <ranges>

#include "absl/container/inlined_vector.h"
#include "base/processor.h"

namespace akin {
namespace {

using Text = std::u16string_view;

constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
// A longer word has enough trigrams to be found by those.
constexpr size_t kLongestWithVariants = 20;

uint64_t Scatter(uint64_t key) { return (key ^ key >> 29) * kMultiplier; }
size_t BucketOf(uint64_t key, size_t buckets) { return (key >> 32) * buckets >> 32; }

// A polynomial hash of `text`, and of `text` less each symbol, each in constant time.
template <typename Visit>
void ForEachDeletionKey(Text text, Visit visit) {
  if (text.size() < 2 || text.size() > kLongestWithVariants) return;
  std::array<uint64_t, kLongestWithVariants + 1> prefixes;
  prefixes[0] = 1;
  for (size_t i = 0; i < text.size(); ++i) prefixes[i + 1] = prefixes[i] * kMultiplier + text[i];
  visit(Scatter(prefixes[text.size()]));
  if (text.size() == 2) return;
  uint64_t suffix = 0;
  uint64_t power = 1;
  for (size_t i = text.size(); i-- > 0; power *= kMultiplier) {
    if (i == 0 || text[i] != text[i - 1]) visit(Scatter(prefixes[i] * power + suffix));
    suffix += text[i] * power;
  }
}

// The same for a number however it is padded or parted.
uint64_t NumberKey(Text number) {
  uint64_t key = 2;
  for (const char16_t c : number) {
    if (IsDigit(c) && c != u'0') key = key * kMultiplier + c;
  }
  return Scatter(key);
}

// The start of the word counts as a symbol.
template <typename Visit>
void ForEachTrigramKey(Text text, Visit visit) {
  uint64_t window = 1;
  for (size_t i = 0; i < text.size(); ++i) {
    window = (window << 16 | text[i]) & 0xFFFFFFFFFFFF;
    if (i > 0) visit(Scatter(window * kMultiplier));
  }
}

}  // namespace

Vocabulary::Vocabulary(std::vector<Term> terms, std::vector<char16_t> symbols)
    : terms_(std::move(terms)), symbols_(std::move(symbols)) {
  auto slots = ArrayOf<Slot>(std::bit_ceil(size() * 3 / 2 + 2));
  std::vector<TermId> words;
  std::vector<TermId> numbers;
  size_t letters = 1;
  for (TermId id = 0; id < size(); ++id) {
    const Term& term = terms_[id];
    size_t i = term.hash & (slots.size() - 1);
    while (slots[i].term != kNoTerm) i = (i + 1) & (slots.size() - 1);
    slots[i] = {static_cast<uint32_t>(term.hash >> 32), id};
    if (term.script == Script::kDelimiter) continue;
    (term.script == Script::kNumber ? numbers : words).push_back(id);
    if (term.script != Script::kNumber) letters += term.length;
  }
  slots_ = std::move(slots);

  const size_t buckets = (letters + numbers.size()) / 3 + 1;
  by_variant_ = Lists<Slot>::Collect(buckets, [&](auto add) {
    for (const TermId id : numbers) {
      const uint64_t key = NumberKey(SpellingOf(id).text());
      add(BucketOf(key, buckets), Slot{static_cast<uint32_t>(key), id});
    }
    for (const TermId id : words) {
      ForEachDeletionKey(SpellingOf(id).text(), [&](uint64_t key) {
        add(BucketOf(key, buckets), Slot{static_cast<uint32_t>(key), id});
      });
    }
  });
  const size_t trigrams = std::min<size_t>(4 * letters, 1 << 18);
  by_trigram_ = Lists<TermId>::Collect(trigrams, [&](auto add) {
    for (const TermId id : words) {
      ForEachTrigramKey(SpellingOf(id).text(),
                        [&](uint64_t key) { add(BucketOf(key, trigrams), id); });
    }
  });
}

bool Vocabulary::IsWellFormed() const {
  const auto is_usable = [&](const Term& term) {
    constexpr float kLeastRarity = 0.01F;  // RarityOf() stays well within these.
    constexpr float kMostRarity = 100;
    return term.length > 0 && term.length <= kMaxWordLength &&
           size_t{term.offset} + term.length <= symbols_.size() && term.script <= Script::kKana &&
           term.rarity >= kLeastRarity && term.rarity <= kMostRarity;
  };
  const auto is_term = [&](TermId id) { return id < size(); };
  const auto is_free = [](TermId id) { return id == kNoTerm; };
  const auto is_term_or_free = [&](TermId id) { return id + 1 <= size(); };  // kNoTerm wraps to 0.
  const auto has_buckets = [](const auto& lists) {
    return lists.IsWellFormed() && lists.size() > 0;
  };
  // Find() ends only at a free slot.
  return std::ranges::all_of(terms_.all(), is_usable) && std::has_single_bit(slots_.size()) &&
         std::ranges::any_of(slots_.all(), is_free, &Slot::term) &&
         std::ranges::all_of(slots_.all(), is_term_or_free, &Slot::term) &&
         has_buckets(by_variant_) && has_buckets(by_trigram_) &&
         std::ranges::all_of(by_variant_.items.all(), is_term, &Slot::term) &&
         std::ranges::all_of(by_trigram_.items.all(), is_term);
}

std::pair<TermId, TermId> Vocabulary::StartingWith(Text prefix) const {
  const auto start = [&](const Term& term) {
    return Text(&symbols_[term.offset], std::min<size_t>(term.length, prefix.size()));
  };
  const auto range = std::ranges::equal_range(terms_.all(), prefix, {}, start);
  const auto first = static_cast<TermId>(range.begin() - terms_.all().begin());
  return {first, first + range.size()};
}

void Vocabulary::AppendOneEditVariants(Text text, std::vector<TermId>& out) const {
  // Each step is a cache miss, so each is taken for all keys before the next.
  absl::InlinedVector<uint64_t, kLongestWithVariants + 1> keys;
  const auto bucket = [&](uint64_t key) { return BucketOf(key, by_variant_.size()); };
  ForEachDeletionKey(text, [&](uint64_t key) {
    keys.push_back(key);
    PrefetchLine(&by_variant_.starts[bucket(key)]);
  });
  for (const uint64_t key : keys) PrefetchLine(by_variant_[bucket(key)].data());
  for (const uint64_t key : keys) {
    for (const Slot& slot : by_variant_[bucket(key)]) {
      if (slot.key != static_cast<uint32_t>(key)) continue;
      PrefetchLine(&terms_[slot.term]);
      out.push_back(slot.term);
    }
  }
}

void Vocabulary::AppendRespellings(Text number, std::vector<TermId>& out) const {
  constexpr size_t kMostRead = 256;
  const uint64_t key = NumberKey(number);
  const std::span<const Slot> bucket = by_variant_[BucketOf(key, by_variant_.size())];
  for (const Slot& slot : bucket.first(std::min(bucket.size(), kMostRead))) {
    if (slot.key == static_cast<uint32_t>(key)) out.push_back(slot.term);
  }
}

void Vocabulary::AppendByTrigrams(Text text, size_t most, std::vector<TermId>& out) const {
  constexpr size_t kMostRead = 600;
  absl::InlinedVector<std::span<const TermId>, kMaxWordLength> lists;
  ForEachTrigramKey(
      text, [&](uint64_t key) { lists.push_back(by_trigram_[BucketOf(key, by_trigram_.size())]); });
  std::ranges::sort(lists, {}, [](auto list) { return std::pair(list.size(), list.data()); });

  // Each list is in order, so merging them brings a term's entries together.
  std::array<std::array<TermId, kMostRead>, 2> buffers;
  std::span<TermId> merged;
  size_t turn = 0;
  for (const std::span<const TermId> list : lists) {
    if (merged.size() + list.size() > kMostRead) break;
    TermId* into = buffers[turn++ % 2].data();
    merged = {into, std::ranges::merge(merged, list, into).out};
  }
  absl::InlinedVector<std::pair<int, TermId>, kMostRead> counted;
  for (const TermId id : merged) {
    if (counted.empty() || counted.back().second != id) counted.emplace_back(0, id);
    --counted.back().first;
  }
  const auto end = counted.begin() + static_cast<ptrdiff_t>(std::min(most, counted.size()));
  std::nth_element(counted.begin(), end, counted.end());
  for (auto entry = counted.begin(); entry != end; ++entry) out.push_back(entry->second);
}

}  // namespace akin
