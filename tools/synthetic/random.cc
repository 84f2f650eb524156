#include "tools/synthetic/random.h"

#include <unicode/translit.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

namespace akin {
namespace {

uint64_t BitsOf(NameList list, size_t rank) { return Mix(rank * 16 + static_cast<uint64_t>(list)); }

size_t Take(uint64_t& bits, size_t limit) { return std::exchange(bits, bits / limit) % limit; }

bool IsAscii(std::string_view text) { return std::ranges::all_of(text, absl::ascii_isascii); }

}  // namespace

size_t Random::Rank(size_t ranks) {
  constexpr double kHead = 20;
  return static_cast<size_t>(kHead *
                             (std::pow(static_cast<double>(ranks) / kHead + 1, Unit()) - 1));
}

std::string Random::Digits(size_t count) {
  std::string digits;
  while (digits.size() < count)
    digits += static_cast<char>(digits.empty() ? '2' + Below(8) : '0' + Below(10));
  return digits;
}

std::string Random::Capitals(size_t count) {
  std::string letters;
  while (letters.size() < count) letters += static_cast<char>('A' + Below(26));
  return letters;
}

std::string Random::Typo(std::string word) {
  if (word.empty() || !IsAscii(word)) return word;
  const size_t at = Below(word.size());
  const auto other =
      static_cast<char>(absl::ascii_isdigit(word[0]) ? '0' + Below(10) : 'a' + Below(26));
  switch (word.size() > 2 ? Below(4) : 0) {
    case 0:
      word[at] = other;
      return word;
    case 1:
      return word.erase(at, 1);
    case 2:
      return word.insert(at, 1, other);
    default:
      std::swap(word[at], word[at == 0 ? 1 : at - 1]);
      return word;
  }
}

std::string Random::Mistype(const std::string& value) {
  Cells words = WordsOf(value);
  if (words.empty()) return value;
  const auto is_word = [&](size_t i) {
    return words[i].size() > 2 && std::ranges::all_of(words[i], absl::ascii_isalpha);
  };
  const size_t at = Below(words.size());
  if (!is_word(at)) return value;
  if (at > 0 && is_word(at - 1) && Chance(0.15)) {
    words[at - 1] += words[at];
    words.erase(words.begin() + static_cast<ptrdiff_t>(at));
  } else {
    words[at] = Typo(words[at]);
  }
  return Joined(words);
}

uint64_t Mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

std::string InventedName(NameList list, size_t rank) {
  static constexpr auto kOnsets =
      std::to_array<std::string_view>({"b", "br", "c", "ch", "d", "f", "g",  "h", "j", "k",
                                       "l", "m",  "n", "p",  "r", "s", "st", "t", "v", "w"});
  static constexpr auto kVowels =
      std::to_array<std::string_view>({"a", "e", "i", "o", "u", "a", "e", "ia", "ey"});
  static constexpr auto kCodas =
      std::to_array<std::string_view>({"", "", "", "", "n", "r", "l", "s", "ck", "m"});
  uint64_t bits = BitsOf(list, rank);
  std::string name;
  for (size_t syllables = Take(bits, 4) == 0 ? 3 : 2; syllables > 0; --syllables) {
    name += kOnsets[Take(bits, kOnsets.size())];
    name += kVowels[Take(bits, kVowels.size())];
    name += kCodas[Take(bits, kCodas.size())];
  }
  name.front() = static_cast<char>(std::toupper(name.front()));
  return name;
}

std::string InventedKoreanName(NameList list, size_t rank) {
  constexpr size_t kSyllableBytes = 3;
  constexpr std::string_view kSyllables =
      "가강거경계고공관광구군금기남내노다단대덕도동두마매명모목문미반방백범보복봉부북사산삼상서"
      "석선성소송수순시신안암양어연영오옥온와용우운원월유은이인일자장전정제조종주죽중지진창천청"
      "초태평포하학한해행향현호화황효흥";
  uint64_t bits = BitsOf(list, rank);
  std::string name;
  for (size_t count = list == NameList::kRoad && Take(bits, 4) == 0 ? 3 : 2; count > 0; --count) {
    name += kSyllables.substr(kSyllableBytes * Take(bits, kSyllables.size() / kSyllableBytes),
                              kSyllableBytes);
  }
  return name;
}

std::vector<Cells> CapitalisedLines(WordList list, bool ascii) {
  std::vector<Cells> lines;
  for (const std::vector<std::string_view>& entries : LinesOf(list)) {
    Cells line;
    for (const std::string_view entry : entries) {
      if (IsAscii(entry) != ascii || (!ascii && absl::ascii_isascii(entry[0]))) continue;
      line.emplace_back(entry).front() = absl::ascii_toupper(entry.front());
    }
    if (!line.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

Cells CapitalisedEntries(WordList list, bool ascii) {
  Cells entries;
  for (const Cells& line : CapitalisedLines(list, ascii))
    entries.insert(entries.end(), line.begin(), line.end());
  return entries;
}

Cells WordsOf(const std::string& value) { return absl::StrSplit(value, ' ', absl::SkipEmpty()); }

std::string Joined(const Cells& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) {
    if (!word.empty()) text.append(text.empty() ? "" : separator).append(word);
  }
  return text;
}

std::string Transliterate(const std::string& text, const std::string& transform) {
  thread_local std::map<std::string, std::unique_ptr<icu::Transliterator>> transliterators;
  std::unique_ptr<icu::Transliterator>& transliterator = transliterators[transform];
  UErrorCode error = U_ZERO_ERROR;
  if (!transliterator)
    transliterator.reset(
        icu::Transliterator::createInstance(transform.c_str(), UTRANS_FORWARD, error));
  icu::UnicodeString converted = icu::UnicodeString::fromUTF8(text);
  transliterator->transliterate(converted);
  std::string utf8;
  return converted.toUTF8String(utf8);
}

}  // namespace akin
