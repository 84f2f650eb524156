// Reads and compares single values, for the tests of the kinds of column.

#ifndef AKIN_TESTS_MATCHER_VALUES_H_
#define AKIN_TESTS_MATCHER_VALUES_H_

#include <gmock/gmock.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "matcher/align/aligner.h"
#include "matcher/kinds/kind.h"
#include "matcher/kinds/value_reader.h"
#include "matcher/text/hangul.h"

namespace akin {

using enum Part;

// In UTF-8 and in whole syllables, so that Hangul can be read.
inline std::string TextOf(const Word& word) {
  const std::u16string text = ComposeHangul(word.text());
  std::string utf8;
  return icu::UnicodeString(text.data(), static_cast<int>(text.size())).toUTF8String(utf8);
}

// A row of one value.
class ReadValue {
 public:
  ReadValue(std::string_view value, ColumnProfile profile, const TextOptions& options = {})
      : value_(value), profile_(std::move(profile)), reader_(options, profile_) {
    EXPECT_TRUE(reader_.Read(value_, 0, words_)) << value;
    TokenizedRow& row = words_.row();
    row.fields.push_back({0, static_cast<uint32_t>(row.words.size()),
                          static_cast<uint32_t>(HashOf(reader_.normalised()))});
    words_.PrepareToCompare();
  }

  const TokenizedRow& row() const { return words_.row(); }

 private:
  std::string value_;
  ColumnProfile profile_;
  ValueReader reader_;
  WordWriter words_;
};

// The words of each part, with spaces between them.
using Parts = std::map<Part, std::string>;

inline Parts PartsOf(std::string_view value, const ColumnProfile& profile) {
  const ReadValue read(value, profile);
  Parts parts;
  for (const Word& word : read.row().words) {
    std::string& text = parts[word.part];
    text += (text.empty() ? "" : " ") + TextOf(word);
  }
  return parts;
}

inline Parts PartsOf(ColumnKind kind, std::string_view value, Part role = Part::kNone) {
  return PartsOf(value, {kind, role});
}

inline bool Recognises(ColumnKind kind, std::string_view value) {
  Tokenizer tokenizer({});
  return tokenizer.Read(value) && KindOf(kind).Recognises(tokenizer);
}

// What a kind makes of two values.
struct Comparison {
  Comparison(ColumnKind kind, std::string_view a, std::string_view b) {
    const ReadValue x(a, {kind});
    const ReadValue y(b, {kind});
    const std::array columns = {FuzzyColumn{.kind = kind, .rules = &KindOf(kind)}};
    alignment = Aligner(columns).Align(x.row(), y.row());
    findings = JudgeRows(columns, x.row(), y.row(), alignment);
  }

  std::optional<Agreement> About(Part part) const {
    const auto* found = std::ranges::find(findings.all, part, &Finding::part);
    return found == findings.all.end() ? std::nullopt : std::optional(found->agreement);
  }

  // The gravest finding about `part`, or about any part.
  Severity Gravest(std::optional<Part> part = std::nullopt) const {
    Severity gravest = Severity::kNone;
    for (const Finding& finding : findings.all) {
      if (part.value_or(finding.part) == finding.part)
        gravest = std::max(gravest, finding.severity);
    }
    return gravest;
  }

  bool Links(Relation relation) const {
    return std::ranges::count(alignment.links, relation, &Link::relation) > 0;
  }

  Alignment alignment;
  Findings findings;
};

using ValuePairs = std::vector<std::pair<std::string_view, std::string_view>>;

// In each pair `part` has this agreement, and nothing shows two things.
inline void ExpectOneThing(ColumnKind kind, Part part, Agreement agreement,
                           const ValuePairs& pairs) {
  for (const auto& [a, b] : pairs) {
    const Comparison comparison(kind, a, b);
    EXPECT_EQ(comparison.About(part), agreement) << a << " / " << b;
    EXPECT_EQ(comparison.Gravest(), Severity::kNone) << a << " / " << b;
  }
}

// In each pair, taken either way round, `part` shows two things.
inline void ExpectTwoThings(ColumnKind kind, Part part, Severity severity,
                            const ValuePairs& pairs) {
  for (const auto& [a, b] : pairs) {
    EXPECT_EQ(Comparison(kind, a, b).Gravest(part), severity) << a << " / " << b;
    EXPECT_EQ(Comparison(kind, b, a).Gravest(part), severity) << b << " / " << a;
  }
}

inline void ExpectBlank(ColumnKind kind, const std::vector<std::string_view>& values) {
  for (const std::string_view value : values)
    EXPECT_THAT(PartsOf(kind, value), testing::IsEmpty()) << value;
}

}  // namespace akin

#endif  // AKIN_TESTS_MATCHER_VALUES_H_
