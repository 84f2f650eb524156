#include "index/tokens/token_index.h"

#include <algorithm>
#include <array>

#include "base/processor.h"
#include "matcher/model/rarity.h"

namespace akin {
namespace {

// An image is the size of each array in bytes, then the arrays, each padded to a cache line.
constexpr size_t kAlignment = 64;
constexpr std::array<std::byte, kAlignment> kPadding{};

size_t PaddingAfter(size_t bytes) { return -bytes % kAlignment; }

}  // namespace

void TokenIndex::ChooseBitsPerTerm() {
  constexpr size_t kMostCellsForSeveral = 24;
  constexpr int kSeveral = 3;
  bits_per_term_ = records_.items.size() <= kMostCellsForSeveral * record_count() ? kSeveral : 1;
}

void TokenIndex::Finish() {
  unique_rarity_ = RarityOf(1, record_count());
  const auto add = [&](std::span<const std::byte> bytes) {
    image_.push_back(bytes);
    image_.push_back(std::span(kPadding).first(PaddingAfter(bytes.size())));
  };
  ForEachArray([&](const auto& array) { array_sizes_.push_back(array.bytes().size()); });
  add(std::as_bytes(std::span(array_sizes_)));
  ForEachArray([&](const auto& array) { add(array.bytes()); });
}

absl::StatusOr<std::shared_ptr<const TokenIndex>> TokenIndex::Open(
    const Definition& definition, std::span<const std::byte> image,
    std::shared_ptr<const void> owner) {
  auto index = std::make_shared<TokenIndex>();
  index->owner_ = std::move(owner);
  bool fits = true;
  const auto take = [&](size_t bytes) {
    fits = fits && bytes <= image.size() && PaddingAfter(bytes) <= image.size() - bytes;
    if (!fits) return std::span<const std::byte>();
    return std::exchange(image, image.subspan(bytes + PaddingAfter(bytes))).first(bytes);
  };
  size_t arrays = 0;
  index->ForEachArray([&](const auto&) { ++arrays; });
  FlatArray<uint64_t> sizes;
  sizes.View(take(arrays * sizeof(uint64_t)));
  size_t next = 0;
  if (fits) index->ForEachArray([&](auto& array) { array.View(take(sizes[next++])); });
  if (!fits || !image.empty()) return absl::DataLossError("the token index has the wrong size.");
  if (!index->IsWellFormed(definition)) return absl::DataLossError("the token index is malformed.");
  index->ChooseBitsPerTerm();
  index->Finish();
  return index;
}

RecordRange TokenIndex::Passing(uint64_t exact_key) const {
  const std::span<const RecordKey> keys = keys_.all();
  if (!keys.empty() && keys.front().exact == exact_key && keys.back().exact == exact_key) {
    return {0, static_cast<RecordId>(keys.size())};
  }
  const auto range = std::ranges::equal_range(keys, exact_key, {}, &RecordKey::exact);
  return {static_cast<RecordId>(range.begin() - keys.begin()),
          static_cast<RecordId>(range.end() - keys.begin())};
}

std::optional<RecordId> TokenIndex::Find(RecordKey key, RecordRange passing) const {
  // Hashes are spread evenly, so a key's value says about where it is. After a few such guesses,
  // halving keeps the worst case logarithmic.
  constexpr int kGuesses = 6;
  double low = 0;
  double high = 0x1p64;
  for (int step = 0; passing.size() > 0; ++step) {
    const bool guess = step < kGuesses && high > low;
    const double part = guess ? (static_cast<double>(key.fuzzy) - low) / (high - low) : 0.5;
    const auto offset = static_cast<RecordId>(part * static_cast<double>(passing.size()));
    const RecordId probe = std::min(passing.begin + offset, passing.end - 1);
    const uint64_t found = keys_[probe].fuzzy;
    if (found == key.fuzzy) return probe;
    if (found < key.fuzzy) {
      passing.begin = probe + 1;
      low = static_cast<double>(found);
    } else {
      passing.end = probe;
      high = static_cast<double>(found);
    }
  }
  return std::nullopt;
}

void TokenIndex::Unpack(RecordId record, TokenizedRow& tokenized,
                        std::vector<TermId>* terms) const {
  tokenized.Clear();
  if (terms != nullptr) terms->clear();
  const uint8_t* label = labels_.all().data() + records_.starts[record];
  PackedRecord::ForEachField(Packed(record), [&](uint32_t hash, std::span<const uint32_t> cells) {
    const auto begin = static_cast<uint32_t>(tokenized.words.size());
    const uint8_t column = *label++;
    for (const uint32_t cell : cells) {
      const auto part = static_cast<Part>(*label++);
      if (part == Part::kSearchTerm) continue;
      const TermId term = PackedRecord::TermOf(cell);
      tokenized.words.push_back({.spelling = vocabulary_.SpellingOf(term),
                                 .hash = vocabulary_[term].hash,
                                 .rarity = vocabulary_[term].rarity,
                                 .known = true,
                                 .flags = PackedRecord::FlagsOf(cell),
                                 .column = column,
                                 .part = part});
      if (terms != nullptr) terms->push_back(term);
      PrefetchLine(tokenized.words.back().spelling.data);  // For any near comparison.
    }
    tokenized.fields.push_back(
        {begin, static_cast<uint32_t>(tokenized.words.size()), hash, column});
  });
}

TokenIndex::Postings TokenIndex::PostingsOf(TermId term, RecordRange range) const {
  std::span<const RecordId> records = postings_[term];
  if (range.size() < record_count()) {
    records = {std::ranges::lower_bound(records, range.begin),
               std::ranges::lower_bound(records, range.end)};
  }
  const size_t offset = records.data() - postings_.items.all().data();
  return {records, signatures_.all().subspan(offset, records.size())};
}

void TokenIndex::Annotate(TokenizedRow& tokenized, std::vector<TermId>& terms) const {
  terms.clear();
  for (const Word& word : tokenized.words) vocabulary_.Prefetch(word.hash);
  for (Word& word : tokenized.words) {
    const TermId term = terms.emplace_back(vocabulary_.Find(word.hash));
    word.known = term != kNoTerm;
    if (word.known) PrefetchPostings(term);
    word.rarity = word.known ? vocabulary_[term].rarity : unique_rarity_;
  }
  for (TokenizedRow::Field& field : tokenized.fields) {
    field.hash = PackedRecord::Head(field) >> PackedRecord::kCountBits;
  }
}

}  // namespace akin
