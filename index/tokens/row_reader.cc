#include "index/tokens/row_reader.h"

#include <algorithm>
#include <ranges>

#include "base/status.h"
#include "matcher/kinds/acronym.h"

namespace akin {
namespace {

void MarkRepeatedWords(std::span<const Word> earlier, std::span<Word> words) {
  constexpr size_t kMostRemembered = 64;
  earlier = earlier.first(std::min(earlier.size(), kMostRemembered));
  for (Word& word : words) {
    if (word.is_number() && !word.has(Word::kCode)) continue;
    const auto same = std::ranges::find(earlier, word.hash, &Word::hash);
    if (same != earlier.end() && same->column != word.column) word.flags |= Word::kRepeated;
  }
}

}  // namespace

RowReader::RowReader(const Definition& definition, Cells cells)
    : is_input_(cells == Cells::kComparedOnly),
      width_(is_input_ ? definition.columns.size() : definition.header.size()),
      columns_(ComparedColumns(definition)) {
  for (size_t i = 0; i < columns_.size(); ++i) {
    const Column& column = definition.columns[i];
    if (is_input_) columns_[i].alternatives = {{i}};
    for (const std::vector<size_t>& parts : columns_[i].alternatives) {
      ValueSource& source = sources_.emplace_back(
          ValueSource{&column, parts, static_cast<uint8_t>(fuzzy_names_.size())});
      if (column.exact) {
        source.exact = std::make_unique<Tokenizer>(column.text);
        continue;
      }
      const ColumnProfile& profile = definition.profiles[source.fuzzy_column];
      source.reader = std::make_unique<ValueReader>(column.text, profile);
      source.has_acronyms =
          cells == Cells::kForIndex && profile.subject && KindOf(profile.kind).HasAcronyms();
    }
    sources_.back().is_last = true;
    if (!column.exact) fuzzy_names_.push_back(&column.name);
  }
}

std::string_view RowReader::ValueOf(ValueSource& source) {
  const std::string_view first = cells_[source.parts.front()];
  parts_.clear();
  if (source.parts.size() > 1) {
    for (const size_t part : source.parts) parts_.push_back(cells_[part]);
  } else if (is_input_ && first.find(kPartSeparator) != std::string_view::npos) {
    for (const auto part : std::views::split(first, kPartSeparator))
      parts_.emplace_back(part.begin(), part.end());
  } else {
    return first;
  }
  return source.joined = JoinParts(parts_);
}

bool RowReader::ReadExact(ValueSource& source, std::string_view value) {
  if (!source.exact->Read(value)) return false;
  const std::u16string_view text = source.exact->text().symbols;
  key_.exact = HashOf(text, key_.exact + 1);
  blank_ = blank_ && text.empty();
  return true;
}

bool RowReader::ReadFuzzy(ValueSource& source, std::string_view value) {
  TokenizedRow& row = words_.row();
  const auto begin = static_cast<uint32_t>(row.words.size());
  if (!source.reader->Read(value, source.fuzzy_column, words_)) return false;
  const bool is_blank = row.words.size() == begin;
  // A blank alternative is no alternative, but every column has a field.
  const bool has_field = !row.fields.empty() && row.fields.back().column == source.fuzzy_column;
  if (is_blank && (has_field || !source.is_last)) return true;

  MarkRepeatedWords(std::span(row.words).first(begin), words_.value_words());
  if (source.has_acronyms) AddAcronymTerms(words_);
  const uint64_t hash = HashOf(is_blank ? u"" : source.reader->normalised());
  row.fields.push_back({begin, static_cast<uint32_t>(row.words.size()), static_cast<uint32_t>(hash),
                        source.fuzzy_column});
  key_.fuzzy = (key_.fuzzy + source.fuzzy_column) * 0x9E3779B97F4A7C15 + hash;
  blank_ = blank_ && is_blank;
  return true;
}

absl::Status RowReader::Read(Row row, size_t number) {
  row.Unpack(cells_);
  if (cells_.size() != width_)
    return Invalid("row {} has {} values, not {}.", number, cells_.size(), width_);
  words_.Clear();
  key_ = {};
  blank_ = true;
  for (ValueSource& source : sources_) {
    const std::string_view value = ValueOf(source);
    if (value.size() > kMaxValueBytes) {
      return Invalid(
          "row {}, column \"{}\": the value has {} bytes, and at most {} can be compared. Shorten "
          "it, or leave the column out.",
          number, source.column->name, value.size(), kMaxValueBytes);
    }
    if (!(source.exact ? ReadExact(source, value) : ReadFuzzy(source, value))) {
      return Invalid("row {}, column \"{}\": the value is not UTF-8.", number, source.column->name);
    }
  }
  if (is_input_) words_.PrepareToCompare();
  return absl::OkStatus();
}

std::string RowReader::Source(size_t first, size_t last) const {
  std::string text;
  for (size_t i = first; i <= last;) {
    const char* begin = words_.SourceOf(i).data();
    const char* end = begin;
    const uint8_t column = tokenized().words[i].column;
    for (; i <= last && tokenized().words[i].column == column; ++i) {
      end = std::max(end, words_.SourceOf(i).data() + words_.SourceOf(i).size());
    }
    text.append(text.empty() ? "" : " ").append(begin, end);
  }
  return text;
}

}  // namespace akin
