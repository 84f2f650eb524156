#include "index/tokens/profile.h"

#include <algorithm>
#include <map>
#include <string_view>

#include "matcher/kinds/detect.h"
#include "matcher/kinds/kind.h"
#include "matcher/kinds/value_reader.h"
#include "matcher/text/lexicon.h"

namespace akin {
namespace {

// Distinct rows, chosen by the hash of their compared cells.
std::vector<Row> SampleRows(const Rows& rows, std::span<const ColumnExpression> columns,
                            size_t width) {
  std::map<uint64_t, Row> sample;
  std::vector<std::string_view> cells;
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].Unpack(cells);
    if (cells.size() != width) continue;  // Reading the row will refuse it.
    uint64_t hash = 0;
    for (const ColumnExpression& column : columns) {
      for (const std::vector<size_t>& parts : column.alternatives) {
        for (const size_t part : parts) hash = HashOf(cells[part], hash);
      }
    }
    if (sample.size() == kDetectionSample && hash > sample.rbegin()->first) continue;
    sample.emplace(hash, rows[i]);
    if (sample.size() > kDetectionSample) sample.erase(std::prev(sample.end()));
  }
  std::vector<Row> chosen;
  chosen.reserve(sample.size());
  for (const auto& [hash, row] : sample) chosen.push_back(row);
  return chosen;
}

// The first alternative that is not blank, and as much of it as shows its kind.
std::string SampleValue(const ColumnExpression& column, std::span<const std::string_view> cells) {
  std::vector<std::string_view> values;
  for (const std::vector<size_t>& parts : column.alternatives) {
    values.clear();
    for (const size_t part : parts) values.push_back(cells[part]);
    constexpr size_t kEnough = 400;
    std::string value = JoinParts(values);
    if (value.size() > kEnough) value.resize(std::min(value.rfind(' ', kEnough), kMaxValueBytes));
    if (!value.empty()) return value;
  }
  return "";
}

// A user's phrase is matched both as plain words and as the column's kind reads it.
Synonyms SynonymsOf(const Definition& definition, const Column& column,
                    const ColumnProfile& profile) {
  std::vector<Synonyms::Set> sets;
  const ColumnProfile plain{.subject = true};
  std::vector<ValueReader> readers;
  if (!definition.synonyms.empty()) {
    readers.emplace_back(column.text, plain);
    readers.emplace_back(column.text, profile);
  }
  WordWriter words;
  for (const SynonymSet& phrases : definition.synonyms) {
    Synonyms::Set& set = sets.emplace_back();
    for (const std::string& text : phrases) {
      for (ValueReader& reader : readers) {
        words.Clear();
        if (!reader.Read(text, 0, words) || words.value_words().empty()) continue;
        Synonyms::Phrase phrase;
        for (const Word& word : words.value_words()) phrase.push_back(word.hash);
        if (std::ranges::count(set, phrase) == 0) set.push_back(std::move(phrase));
      }
    }
  }
  // The kind relates single words by itself. These are for names such as New York.
  if (profile.kind == ColumnKind::kAddress && profile.role == Part::kTown) {
    for (const std::vector<Lexicon::Phrase>& names : Lexicon::Of<WordList::kRegions>().lines()) {
      if (names.size() > 1 && names.front().hashes.size() > 1)
        sets.push_back({names[0].hashes, names[1].hashes});
    }
  }
  return Synonyms(std::move(sets));
}

}  // namespace

bool NeedsProfiles(const Definition& definition) {
  const size_t fuzzy = std::ranges::count(definition.columns, false, &Column::exact);
  return definition.profiles.size() != fuzzy;
}

bool HasProvisionalProfile(const Definition& definition) {
  return std::ranges::any_of(definition.profiles, &ColumnProfile::provisional);
}

std::vector<ColumnProfile> ProfileColumns(const Definition& definition, const Rows& rows) {
  const std::vector<ColumnExpression> columns = ComparedColumns(definition);
  const std::vector<Row> sample = SampleRows(rows, columns, definition.header.size());
  const std::span<const ColumnProfile> old =
      std::span(definition.profiles)
          .first(NeedsProfiles(definition) ? 0 : definition.profiles.size());
  std::vector<ColumnSample> samples;
  std::vector<std::string_view> cells;
  for (size_t i = 0; i < columns.size(); ++i) {
    const Column& column = definition.columns[i];
    if (column.exact) continue;
    ColumnSample& of_column = samples.emplace_back(
        ColumnSample{column.name, columns[i].alternatives.front().size() > 1, column.kind});
    // Someone who says how the text is to be read means it to be read as text.
    if (!column.kind && column.text != TextOptions()) of_column.kind = ColumnKind::kText;
    if (const size_t fuzzy = samples.size() - 1; !old.empty() && !old[fuzzy].provisional)
      of_column.kind = old[fuzzy].kind;
    for (const Row row : sample) {
      row.Unpack(cells);
      of_column.values.push_back(SampleValue(columns[i], cells));
    }
  }
  std::vector<ColumnProfile> profiles = DetectProfiles(samples);
  // The subject is chosen among all columns, so news of one of them can move it.
  bool has_news = false;
  for (size_t i = 0; i < old.size(); ++i) has_news |= old[i].provisional && old[i] != profiles[i];
  for (size_t i = 0; i < old.size(); ++i) {
    if (old[i].provisional) continue;
    const bool subject = has_news ? profiles[i].subject : old[i].subject;
    profiles[i] = old[i];
    profiles[i].subject = subject;
  }
  return profiles;
}

std::vector<FuzzyColumn> FuzzyColumnsOf(const Definition& definition) {
  std::vector<FuzzyColumn> columns;
  double total = 0;
  for (const Column& column : definition.columns) {
    if (column.exact) continue;
    const ColumnProfile& profile = definition.profiles[columns.size()];
    columns.push_back(
        {.weight = column.weight,
         .numerals = column.text.numerals,
         .synonyms = SynonymsOf(definition, column, profile),
         .kind = profile.kind,
         .rules = &KindOf(profile.kind),
         .subject = profile.subject,
         .continues = Continues(std::span(definition.profiles).first(columns.size()), profile)});
    total += column.weight / static_cast<double>(definition.profiles.size());
  }
  for (FuzzyColumn& column : columns) column.weight /= total;
  return columns;
}

}  // namespace akin
