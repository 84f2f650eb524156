#include "matcher/names/name_reader.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "matcher/names/known_names.h"
#include "matcher/text/hangul.h"
#include "matcher/text/lexicon.h"

namespace akin {
namespace {

template <size_t kSize>
bool IsOneOf(std::u16string_view word, const std::array<std::u16string_view, kSize>& words) {
  return std::ranges::find(words, word) != words.end();
}

bool IsPersonTitle(uint64_t hash) { return Lexicon::Of<WordList::kPersonTitles>().Has(hash); }

uint64_t HashOfSyllables(std::u16string_view syllables) {
  std::u16string jamo;
  AppendDecomposed(syllables, jamo);
  return HashOf(jamo);
}

// 김철수님, as the number of jamo in 김, 철수 and 님.
struct KoreanName {
  static std::optional<KoreanName> Of(std::span<const Word> words);

  std::u16string jamo;
  size_t family = 0;
  size_t title = 0;
};

std::optional<KoreanName> KoreanName::Of(std::span<const Word> words) {
  constexpr size_t kMostWords = 4;
  KoreanName name;
  for (const Word& word : words) {
    if (word.spelling.script != Script::kHangul || words.size() > kMostWords) return std::nullopt;
    name.jamo += word.text();
  }
  std::vector<uint32_t> starts;
  const std::u16string syllables = ComposeHangul(name.jamo, &starts);
  const std::u16string_view text = syllables;
  size_t length = text.size();
  // A title follows a whole name, which has three syllables unless a space or 님 shows its end.
  for (size_t end = 2; end < text.size() && length == text.size(); ++end) {
    const bool is_spaced = starts[end] + words.back().spelling.length == name.jamo.size();
    if ((end >= 3 || is_spaced || text.substr(end) == u"님") &&
        IsPersonTitle(HashOfSyllables(text.substr(end)))) {
      length = end;
    }
  }
  if (length < 2 || length > 4) return std::nullopt;
  const size_t family = length == 4 && IsKoreanSurname(HashOfSyllables(text.substr(0, 2))) ? 2 : 1;
  if (!IsKoreanSurname(HashOfSyllables(text.substr(0, family)))) return std::nullopt;
  // A foreign name in Hangul has its spaces elsewhere: 조지 부시.
  const size_t first_word = words.front().spelling.length;
  if (first_word != starts[family] && first_word < starts[length]) return std::nullopt;
  name.family = starts[family];
  name.title = name.jamo.size() - starts[length];
  return name;
}

void WriteKoreanName(const KoreanName& name, Tokenizer& value, WordWriter& out) {
  // Where in the value the jamo at `offset` of the name was typed.
  const auto symbol_at = [&](size_t offset) {
    size_t i = 0;
    for (; offset >= value.words()[i].spelling.length; ++i)
      offset -= value.words()[i].spelling.length;
    return static_cast<uint32_t>(value.ExtentOf(i).begin + offset);
  };
  const auto add = [&](size_t begin, size_t end, Part part) {
    if (begin == end) return;
    out.Add(std::u16string_view(name.jamo).substr(begin, end - begin), Script::kHangul,
            {symbol_at(begin), symbol_at(end - 1) + 1}, part);
  };
  const size_t end = name.jamo.size() - name.title;
  add(0, name.family, Part::kFamily);
  add(name.family, end, Part::kGiven);
  add(end, name.jamo.size(), Part::kTitle);
}

// The standard form of Jr, Senior, III and the like. Empty for any other word.
std::u16string_view GenerationOf(const Word& word) {
  using Forms = std::array<std::u16string_view, 3>;
  if (!word.is_number() && word.text().back() != u'r') return u"";
  if (IsOneOf(word.text(), Forms{u"jr", u"jnr", u"junior"})) return u"jr";
  if (IsOneOf(word.text(), Forms{u"sr", u"snr", u"senior"})) return u"sr";
  if (word.text() == u"2") return u"jr";
  return word.text() == u"3" || word.text() == u"4" ? word.text() : u"";
}

bool IsParticle(const Word& word) {
  static constexpr auto kParticles = std::to_array<std::u16string_view>(
      {u"al", u"bin", u"da", u"de", u"del", u"della", u"den", u"der", u"di",  u"dos", u"du",
       u"el", u"ibn", u"la", u"le", u"mac", u"mc",    u"st",  u"ten", u"ter", u"van", u"von"});
  return IsOneOf(word.text(), kParticles);
}

// The first of `words` that `separator` stands before, other than the very first.
size_t WordAfter(char16_t separator, Tokenizer& value, std::span<const uint32_t> words) {
  const std::u16string_view symbols = value.text().symbols;
  for (size_t i = 1; i < words.size(); ++i) {
    const size_t begin = value.ExtentOf(words[i - 1]).end;
    const std::u16string_view gap = symbols.substr(begin, value.ExtentOf(words[i]).begin - begin);
    if (gap.find(separator) != std::u16string_view::npos) return i;
  }
  return words.size();
}

// Gives parts to the words of a full name, which are at the positions `names`.
void NameParts(Tokenizer& value, std::span<const uint32_t> names, std::span<Part> parts) {
  const std::span<const Word> words = value.words();
  const auto assign = [&](size_t begin, size_t end, Part part) {
    for (size_t i = begin; i < end; ++i) parts[names[i]] = part;
  };
  const size_t count = names.size();
  if (words[names[0]].spelling.script == Script::kHan) {
    const size_t given = WordAfter(u' ', value, names);
    const size_t family = given < count ? given : std::min<size_t>(count, count > 3 ? 2 : 1);
    assign(0, family, Part::kFamily);
    return assign(family, count, Part::kGiven);
  }
  if (const size_t given = WordAfter(u',', value, names); given < count) {
    assign(0, given, Part::kFamily);
    assign(given, count, Part::kMiddle);
    return assign(given, given + 1, Part::kGiven);
  }
  size_t family = count - 1;
  while (family > 1 &&
         (words[names[family]].has(Word::kJoined) || IsParticle(words[names[family - 1]]))) {
    --family;
  }
  assign(0, family, Part::kMiddle);
  assign(family, count, Part::kFamily);
  if (count > 1 || IsGivenName(words[names[0]].hash)) assign(0, 1, Part::kGiven);
}

}  // namespace

bool LooksLikeFullName(Tokenizer& value) {
  constexpr size_t kMostWords = 6;
  const std::span<const Word> words = value.words();
  if (const std::optional<KoreanName> name = KoreanName::Of(words)) {
    const std::u16string_view given =
        std::u16string_view(name->jamo)
            .substr(name->family, name->jamo.size() - name->title - name->family);
    const std::u16string syllables = ComposeHangul(given);
    return syllables.size() == 2 && IsKoreanGivenName(given) &&
           std::u16string_view(u"동리면읍군시도로").find(syllables.back()) ==
               std::u16string_view::npos;
  }
  if (words.size() < 2 || words.size() > kMostWords) return false;
  // 佐藤 健太
  if (std::ranges::all_of(value.text().scripts, [](Script script) {
        return script == Script::kHan || script == Script::kDelimiter;
      })) {
    return std::ranges::count(value.text().symbols, u' ') == 1 && words.size() >= 3;
  }
  bool has_name = false;
  for (const Word& word : words) {
    if ((word.is_number() && GenerationOf(word).empty()) ||
        Lexicon::Of<WordList::kOrganisationWords>().Has(word.hash)) {
      return false;
    }
    has_name = has_name || IsGivenName(word.hash);
  }
  return has_name;
}

bool ReadPersonName(Tokenizer& value, Part role, WordWriter& out) {
  const std::span<const Word> words = value.words();
  if (words.empty()) return false;
  if (role == Part::kNone && words[0].spelling.script == Script::kHangul) {
    if (const std::optional<KoreanName> name = KoreanName::Of(words)) {
      WriteKoreanName(*name, value, out);
      return true;
    }
  }
  // Kim Yang-gon. Only such a given name is marked as joined.
  if (role == Part::kNone && words.size() == 3 && words[2].has(Word::kJoined) &&
      !words[1].has(Word::kJoined) && words[0].spelling.script == Script::kAlphabet &&
      IsKoreanSurname(words[0].hash)) {
    out.Copy(0, Part::kFamily);
    out.Replace(1, 2, std::u16string(words[1].text()).append(words[2].text()), Part::kGiven);
    out.value_words().back().flags |= Word::kJoined;
    return true;
  }
  absl::InlinedVector<Part, 8> parts(words.size(), role);
  absl::InlinedVector<uint32_t, 8> names;
  for (uint32_t i = 0; i < words.size(); ++i) {
    // What is a title before a name may be the surname after it: Dr Jane Major.
    const bool may_be_title = names.empty() ? i + 1 < words.size() : names.size() >= 2;
    if (words.size() > 1 && i > 0 && !GenerationOf(words[i]).empty()) {
      parts[i] = Part::kGeneration;
    } else if (may_be_title && IsPersonTitle(words[i].hash) && !IsSurname(words[i].hash)) {
      parts[i] = Part::kTitle;
    } else if (words[i].has(Word::kBracketed) && !names.empty()) {
      parts[i] = Part::kNone;
    } else {
      names.push_back(i);
    }
  }
  if (role == Part::kNone) {
    if (!names.empty()) NameParts(value, names, parts);
  } else if (role == Part::kGiven && words[0].spelling.script == Script::kAlphabet) {
    for (size_t i = 1; i < names.size(); ++i) parts[names[i]] = Part::kMiddle;
  }
  for (size_t i = 0; i < words.size(); ++i) {
    if (parts[i] == Part::kGeneration) {
      out.Replace(i, 1, GenerationOf(words[i]), parts[i]);
    } else {
      out.Copy(i, parts[i]);
    }
  }
  return true;
}

}  // namespace akin
