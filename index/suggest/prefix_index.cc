#include "index/suggest/prefix_index.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "base/processor.h"
#include "matcher/kinds/value_reader.h"
#include "matcher/text/normalizer.h"

namespace akin::suggest {
namespace {

// Attachments are told apart by their types.
template <PrefixIndex::Columns kColumns>
struct Attached : PrefixIndex {
  Attached(const TokenIndex& tokens, const Definition& definition)
      : PrefixIndex(tokens, definition, kColumns) {}
};

// Numbers terms in the order in which it meets them.
class TermNumbers {
 public:
  uint32_t Add(char16_t scope, Keys keys) {
    const auto [entry, is_new] = numbers_.try_emplace(HashOf(keys, scope), size());
    if (is_new) starts_.push_back(text_.append(1, scope).append(keys).size());
    return entry->second;
  }

  uint32_t size() const { return starts_.size() - 1; }
  Keys operator[](uint32_t term) const {
    return Keys(text_).substr(starts_[term], starts_[term + 1] - starts_[term]);
  }

 private:
  absl::flat_hash_map<uint64_t, uint32_t> numbers_;
  std::u16string text_;
  std::vector<size_t> starts_ = {0};
};

}  // namespace

class PrefixIndexBuilder {
 public:
  PrefixIndexBuilder(const TokenIndex& tokens, const Definition& definition,
                     PrefixIndex::Columns columns, PrefixIndex& index)
      : tokens_(tokens), index_(index), expressions_(ComparedColumns(definition)) {
    for (size_t i = 0, fuzzy = 0; i < definition.columns.size(); ++i) {
      const Column& column = definition.columns[i];
      Source& source = sources_.emplace_back();
      const bool is_apart = column.exact || columns == PrefixIndex::Columns::kApart;
      source.scope = is_apart ? static_cast<char16_t>(i) : PrefixIndex::kAnyColumn;
      if (column.exact) {
        source.exact.emplace(column.text);
        ++exact_columns_;
      } else {
        source.kind = definition.profiles[fuzzy++].kind;
      }
    }
  }

  void Build() && {
    index_.records_.reserve(tokens_.record_count());
    for (RecordId record = 0; record < tokens_.record_count(); ++record) ReadRecord(record);
    const std::vector<uint32_t> sorted_numbers = SortTerms();
    RankRecords(sorted_numbers);
    Invert(sorted_numbers);
    AddBitmaps();
  }

 private:
  struct Source {
    char16_t scope = 0;
    ColumnKind kind = ColumnKind::kText;
    std::optional<Normalizer> exact;
  };
  struct Size {
    Length ToLength() const {
      constexpr size_t kMost = std::numeric_limits<uint16_t>::max();
      return std::min(words_of_first_value, kMost) << 16 | std::min(keys, kMost);
    }

    size_t words_of_first_value = 0;
    size_t keys = 0;
  };

  std::string_view ValueOf(std::span<const size_t> parts) {
    if (parts.size() == 1) return cells_[parts.front()];
    parts_.clear();
    for (const size_t part : parts) parts_.push_back(cells_[part]);
    return joined_ = JoinParts(parts_);
  }

  // The rows of a record have the same words, and were found to be UTF-8.
  void ReadRecord(RecordId record) {
    constexpr RecordId kAhead = 8;
    if (record + kAhead < tokens_.record_count()) {
      PrefetchLine(tokens_.row(tokens_.RowsOf(record + kAhead).front()).packed().data());
    }
    tokens_.row(tokens_.RowsOf(record).front()).Unpack(cells_);
    Size size;
    for (size_t i = 0; i < sources_.size(); ++i) {
      Source& source = sources_[i];
      if (source.exact) {
        std::ignore = source.exact->Normalize(ValueOf(expressions_[i].alternatives[0]), normal_);
        exact_terms_.push_back(terms_.Add(source.scope, normal_.symbols));
        continue;
      }
      for (const std::vector<size_t>& parts : expressions_[i].alternatives) {
        ReadValue(source, ValueOf(parts), size);
      }
    }
    index_.records_.emplace_back(size.ToLength(), record);
    form_starts_.push_back(forms_.size());
  }

  void ReadValue(const Source& source, std::string_view value, Size& size) {
    reader_.Read(value, text_);
    size_t words = 0;
    ForEachForm(text_, source.kind, [&](Keys keys, uint8_t flags) {
      forms_.emplace_back(terms_.Add(source.scope, keys), flags);
      if ((flags & (kStartsWord | kMinor)) != kStartsWord) return;
      ++words;
      size.keys += keys.size();
    });
    if (size.words_of_first_value == 0) size.words_of_first_value = words;
  }

  // Gives each term's number in the order of their keys.
  std::vector<uint32_t> SortTerms() {
    std::vector<std::pair<Keys, uint32_t>> order;
    order.reserve(terms_.size());
    for (uint32_t term = 0; term < terms_.size(); ++term) order.emplace_back(terms_[term], term);
    std::ranges::sort(order, {}, &std::pair<Keys, uint32_t>::first);
    std::vector<Keys> sorted;
    sorted.reserve(order.size());
    std::vector<uint32_t> numbers(order.size());
    for (const auto& [keys, term] : order) {
      numbers[term] = sorted.size();
      sorted.push_back(keys);
    }
    index_.trie_ = TermTrie(sorted);
    terms_ = {};
    return numbers;
  }

  void RankRecords(std::span<const uint32_t> sorted_numbers) {
    std::ranges::sort(index_.records_);
    auto forms = ReserveHuge<Form>(forms_.size());
    auto starts = ReserveHuge<uint32_t>(index_.size() + 1);
    starts.push_back(0);
    for (const auto& [length, record] : index_.records_) {
      for (size_t i = form_starts_[record]; i < form_starts_[record + 1]; ++i) {
        forms.emplace_back(sorted_numbers[forms_[i].term()], forms_[i].flags());
      }
      starts.push_back(forms.size());
    }
    index_.forms_ = {std::move(starts), std::move(forms)};
    forms_ = std::vector<Form>();
  }

  void Invert(std::span<const uint32_t> sorted_numbers) {
    index_.postings_ = Lists<Rank>::Collect(sorted_numbers.size(), [&](auto add) {
      for (Rank rank = 0; rank < index_.size(); ++rank) {
        for (const Form form : index_.FormsAt(rank)) add(form.term(), rank);
        for (size_t i = 0; i < exact_columns_; ++i) {
          add(sorted_numbers[exact_terms_[index_.RecordAt(rank) * exact_columns_ + i]], rank);
        }
      }
    });
  }

  void AddBitmaps() {
    const auto add = [&](TermRange terms) {
      const std::span<const Rank> postings = index_.PostingsOf(terms);
      if (postings.size() <= index_.most_without_bitmap()) return;
      const auto [entry, is_new] = index_.bitmaps_.try_emplace({terms.begin, terms.end});
      if (!is_new) return;
      entry->second = index_.EmptyBitmap();
      for (const Rank rank : postings) SetBit(entry->second, rank);
    };
    index_.trie_.ForEachRange(add);
    for (uint32_t term = 0; term < index_.postings_.size(); ++term) add({term, term + 1});
  }

  const TokenIndex& tokens_;
  PrefixIndex& index_;
  const std::vector<ColumnExpression> expressions_;
  std::vector<Source> sources_;
  size_t exact_columns_ = 0;

  KeystrokeReader reader_;
  KeyText text_;
  NormalText normal_;
  std::vector<std::string_view> cells_;
  std::vector<std::string_view> parts_;
  std::string joined_;

  // In the order of the records.
  TermNumbers terms_;
  std::vector<Form> forms_;
  std::vector<size_t> form_starts_ = {0};
  std::vector<uint32_t> exact_terms_;
};

PrefixIndex::PrefixIndex(const TokenIndex& tokens, const Definition& definition, Columns columns) {
  PrefixIndexBuilder(tokens, definition, columns, *this).Build();
}

const PrefixIndex& PrefixIndex::Of(const TokenIndex& tokens, const Definition& definition,
                                   Columns columns) {
  if (columns == Columns::kApart) {
    return tokens.attachments().Get<Attached<Columns::kApart>>(tokens, definition);
  }
  return tokens.attachments().Get<Attached<Columns::kTogether>>(tokens, definition);
}

// A bitmap is then at most twice as large as its postings.
size_t PrefixIndex::most_without_bitmap() const { return std::max<size_t>(size() / 64, 64); }

const Bitmap* PrefixIndex::BitmapOf(TermRange terms) const {
  if (PostingsOf(terms).size() <= most_without_bitmap()) return nullptr;
  return &bitmaps_.at({terms.begin, terms.end});
}

std::u16string ExactTermOf(size_t column, std::u16string_view value) {
  return std::u16string(1, static_cast<char16_t>(column)).append(value);
}

}  // namespace akin::suggest
