#include "index/suggest/suggest.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "index/suggest/record_search.h"
#include "index/tokens/layers.h"

namespace akin {
namespace suggest {
namespace {

// So much tells any two rows apart, and the rest of a text is ignored.
constexpr size_t kMostWords = 32;
constexpr size_t kMostKeys = 200;

void Shorten(KeyText& text) {
  while (text.word_count() > kMostWords || text.starts.back() > kMostKeys) text.starts.pop_back();
  text.keys.resize(text.starts.back());
}

// Normalisers take long to make, so those of an index are kept, and take turns.
class QueryReader {
 public:
  explicit QueryReader(const Definition& definition) {
    for (const Column& column : definition.columns) {
      (column.exact ? exact_ : fuzzy_).Add(column.name, exact_.size() + fuzzy_.size());
      if (column.exact) normalizers_.emplace_back(column.text);
    }
  }

  absl::StatusOr<TypedQuery> Read(std::string_view text, const SuggestOptions& options) const {
    TypedQuery query;
    AKIN_ASSIGN_OR_RETURN(query.scopes, ScopesOf(options.columns));
    const std::scoped_lock lock(mutex_);
    if (!keys_.Read(text, query.text)) return Invalid("text: it is not UTF-8.");
    Shorten(query.text);
    if (std::ranges::any_of(text, absl::ascii_isalpha)) {
      keys_.Read(text, query.retyped, KeystrokeReader::Keyboard::kKorean);
      Shorten(query.retyped);
    }
    for (const auto& [name, value] : options.filters) {
      AKIN_ASSIGN_OR_RETURN(const size_t i, exact_.Find("filters", "exact", name));
      NormalText normal;
      if (value.size() > kMaxValueBytes || !normalizers_[i].Normalize(value, normal)) {
        return Invalid("filters: give \"{}\" at most {} bytes of UTF-8.", name, kMaxValueBytes);
      }
      query.filters.push_back(ExactTermOf(exact_.positions[i], normal.symbols));
    }
    return query;
  }

 private:
  struct Columns {
    size_t size() const { return names.size(); }
    void Add(const std::string& name, size_t position) {
      names.push_back(name);
      positions.push_back(position);
    }
    absl::StatusOr<size_t> Find(std::string_view field, std::string_view sort,
                                const std::string& name) const {
      if (const std::optional<size_t> found = FindName(names, name)) return *found;
      return Invalid("{}: the index has no {} column \"{}\". It has {}.", field, sort, name,
                     names.empty() ? "none" : "these: " + absl::StrJoin(names, ", "));
    }

    std::vector<std::string> names;
    // In Definition::columns.
    std::vector<size_t> positions;
  };

  absl::StatusOr<std::vector<char16_t>> ScopesOf(const std::vector<std::string>& names) const {
    std::vector<char16_t> scopes;
    for (const std::string& name : names) {
      AKIN_ASSIGN_OR_RETURN(const size_t i, fuzzy_.Find("columns", "fuzzy", name));
      const auto scope = static_cast<char16_t>(fuzzy_.positions[i]);
      if (std::ranges::count(scopes, scope) == 0) scopes.push_back(scope);
    }
    if (scopes.empty() || scopes.size() == fuzzy_.size()) scopes = {PrefixIndex::kAnyColumn};
    return scopes;
  }

  Columns fuzzy_;
  Columns exact_;
  mutable std::mutex mutex_;
  mutable KeystrokeReader keys_;
  mutable std::vector<Normalizer> normalizers_;
};

std::vector<SuggestedRow> RowsOfHits(std::span<const Hit> hits, const Layers& layers,
                                     const SuggestOptions& options) {
  std::vector<SuggestedRow> rows;
  for (const Hit& hit : hits) {
    const double score = RoundScore(1 / (1 + hit.cost / 100.0));
    const size_t count = std::min(layers.CountRows(hit.record), options.limit);
    for (size_t i = 0; i < count && rows.size() < options.limit; ++i) {
      const Row row = layers.RowOf(hit.record, i);
      const uint64_t entity = options.entity_of ? options.entity_of(row) : 0;
      if (entity != 0 && std::ranges::count(rows, entity, &SuggestedRow::entity) > 0) continue;
      rows.push_back({row, score, entity});
    }
  }
  return rows;
}

}  // namespace
}  // namespace suggest

absl::StatusOr<std::vector<SuggestedRow>> Suggest(const Index& index, std::string_view text,
                                                  const SuggestOptions& options) {
  constexpr size_t kMostRecords = 1000;
  if (options.limit < 1 || options.limit > kMaxSuggestions) {
    return Invalid("limit: give 1 to {}, not {}.", kMaxSuggestions, options.limit);
  }
  if (text.size() > kMaxSuggestBytes) {
    return Invalid("text: give at most {} bytes, not {}.", kMaxSuggestBytes, text.size());
  }
  const Attachments& attachments = index.layers().built().attachments();
  const auto& reader = attachments.Get<suggest::QueryReader>(index.definition());
  AKIN_ASSIGN_OR_RETURN(const suggest::TypedQuery query, reader.Read(text, options));
  if (query.text.keys.empty()) return std::vector<SuggestedRow>();

  // Where the best records are of a few entities, more are sought.
  for (size_t wanted = options.limit * (options.entity_of ? 2 : 1);; wanted *= 4) {
    const std::vector<suggest::Hit> hits = suggest::FindRecords(index, query, wanted);
    std::vector<SuggestedRow> rows = suggest::RowsOfHits(hits, index.layers(), options);
    if (rows.size() == options.limit || hits.size() < wanted || 4 * wanted > kMostRecords) {
      return rows;
    }
  }
}

}  // namespace akin
