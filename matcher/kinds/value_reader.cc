#include "matcher/kinds/value_reader.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "matcher/text/hangul.h"
#include "matcher/text/lexicon.h"

namespace akin {
namespace {

bool IsPlainNumber(std::string_view part) { return std::ranges::all_of(part, absl::ascii_isdigit); }

bool EndsInHangul(std::string_view text) {
  constexpr size_t kBytes = 3;
  return text.size() >= kBytes && text.substr(text.size() - kBytes) >= "가" &&
         text.substr(text.size() - kBytes) <= "힣";
}

}  // namespace

std::string JoinParts(std::span<const std::string_view> parts) {
  std::vector<std::string_view> filled;
  for (const std::string_view part : parts) {
    const absl::string_view trimmed = absl::StripAsciiWhitespace({part.data(), part.size()});
    if (!trimmed.empty()) filled.emplace_back(trimmed.data(), trimmed.size());
  }
  const bool only_numbers = std::ranges::all_of(filled, IsPlainNumber);
  std::string joined;
  for (size_t i = 0; i < filled.size(); ++i) {
    const auto numbers =
        std::find_if_not(filled.begin() + i, filled.end(), IsPlainNumber) - (filled.begin() + i);
    const bool is_korean_number = numbers >= 2 && EndsInHangul(joined);
    // The official tables have a column of 0 or 1 for "underground", or for "mountain lot".
    if (is_korean_number && numbers >= 3 && (filled[i] == "0" || filled[i] == "1")) {
      const bool is_road = joined.ends_with("로") || joined.ends_with("길");
      if (filled[i++] == "1") joined += is_road ? " 지하" : " 산";
    }
    if (!joined.empty()) joined += only_numbers ? '-' : ' ';
    joined += filled[i];
    if (is_korean_number) joined.append("-").append(filled[++i]);
  }
  return joined;
}

bool IsListedPlaceholder(Tokenizer& value) {
  constexpr size_t kLongest = 24;
  if (value.text().size() > kLongest) return false;
  const std::span<const Word> words = value.words();
  return !words.empty() &&
         Lexicon::Of<WordList::kPlaceholders>().Longest(words).words == words.size();
}

uint64_t HashOfWords(std::span<const Word> words) {
  uint64_t hash = 0;
  for (const Word& word : words) hash = hash * 31 + word.hash;
  return hash;
}

ValueReader::ValueReader(const TextOptions& options, const ColumnProfile& profile)
    : profile_(profile), kind_(KindOf(profile.kind)), tokenizer_(options) {
  WordWriter words;
  for (const std::string& placeholder : profile.placeholders) {
    words.Clear();
    if (Read(placeholder, 0, words)) placeholders_.insert(HashOfWords(words.value_words()));
  }
}

void ValueReader::ReadWords(WordWriter& out) {
  // "Missing" may be a film. Such a title is blank only where it recurs, which the profile says.
  const bool is_title = profile_.subject && profile_.kind == ColumnKind::kText;
  if (tokenizer_.text().size() == 0 || (!is_title && IsListedPlaceholder(tokenizer_))) return;
  if (!kind_.Read(tokenizer_, profile_, out)) {
    out.UndoValue();
    out.CopyAll();
  }
  if (!placeholders_.empty() && placeholders_.contains(HashOfWords(out.value_words())))
    out.UndoValue();
}

bool ValueReader::Read(std::string_view value, uint8_t column, WordWriter& out) {
  if (profile_.korean) {
    if (std::optional<std::string> hangul = FromKoreanKeyboard(value)) {
      value = retyped_ = *std::move(hangul);
    }
  }
  if (!tokenizer_.Read(value)) return false;
  out.BeginValue(tokenizer_, column);
  ReadWords(out);
  return true;
}

}  // namespace akin
