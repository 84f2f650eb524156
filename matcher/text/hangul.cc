#include "matcher/text/hangul.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <span>

#include "absl/strings/ascii.h"

namespace akin {
namespace {

// The arithmetic of Unicode's section 3.12.
constexpr char16_t kFirstInitial = 0x1100;
constexpr char16_t kFirstVowel = 0x1161;
constexpr char16_t kNoFinal = 0x11A7;
constexpr int kInitials = 19;
constexpr int kVowels = 21;
constexpr int kFinals = 28;

bool IsInitial(char16_t c) { return c >= kFirstInitial && c < kFirstInitial + kInitials; }
bool IsVowel(char16_t c) { return c >= kFirstVowel && c < kFirstVowel + kVowels; }
bool IsFinal(char16_t c) { return c > kNoFinal && c < kNoFinal + kFinals; }

char16_t SyllableOf(int initial, int vowel, int final) {
  return static_cast<char16_t>(u'가' + (initial * kVowels + vowel) * kFinals + final);
}

template <size_t kSize>
using Spellings = std::array<std::string_view, kSize>;

// The keys of each jamo, in Unicode's order.
constexpr Spellings<kInitials> kInitialKeys = {"r", "R", "s", "e", "E", "f", "a", "q", "Q", "t",
                                               "T", "d", "w", "W", "c", "z", "x", "v", "g"};
constexpr Spellings<kVowels> kVowelKeys = {"k",  "o",  "i",  "O",  "j",  "p",  "u",
                                           "P",  "h",  "hk", "ho", "hl", "y",  "n",
                                           "nj", "np", "nl", "b",  "m",  "ml", "l"};
constexpr Spellings<kFinals> kFinalKeys = {
    "",   "r",  "R", "rt", "s",  "sw", "sg", "e", "f", "fr", "fa", "fq", "ft", "fx",
    "fv", "fg", "a", "q",  "qt", "t",  "T",  "d", "w", "c",  "z",  "x",  "v",  "g"};

// Takes the longest of `keys` that starts `typed` and that `allowed`. -1 if there is none.
template <typename Allowed>
int TakeKeys(std::span<const std::string_view> keys, std::string_view& typed, Allowed allowed) {
  int best = -1;
  for (int i = 0; i < std::ssize(keys); ++i) {
    if (!typed.starts_with(keys[i]) || !allowed(typed.substr(keys[i].size()))) continue;
    if (best < 0 || keys[i].size() > keys[best].size()) best = i;
  }
  if (best >= 0) typed.remove_prefix(keys[best].size());
  return best;
}

}  // namespace

std::u16string ComposeHangul(std::u16string_view text, std::vector<uint32_t>* starts) {
  std::u16string composed(text.size(), u'\0');
  if (starts != nullptr) starts->resize(text.size() + 1);
  size_t size = 0;
  for (size_t i = 0; i < text.size(); ++i, ++size) {
    if (starts != nullptr) (*starts)[size] = i;
    composed[size] = text[i];
    if (!IsInitial(text[i]) || i + 1 == text.size() || !IsVowel(text[i + 1])) continue;
    const char16_t third = i + 2 < text.size() ? text[i + 2] : kNoFinal;
    const int has_final = IsFinal(third) ? 1 : 0;
    composed[size] = SyllableOf(text[i] - kFirstInitial, text[i + 1] - kFirstVowel,
                                has_final * (third - kNoFinal));
    i += 1 + has_final;
  }
  composed.resize(size);
  if (starts != nullptr) {
    starts->resize(size + 1);
    starts->back() = text.size();
  }
  return composed;
}

void AppendDecomposed(std::u16string_view text, std::u16string& out) {
  constexpr size_t kMostJamo = 3;
  size_t size = out.size();
  out.resize(size + kMostJamo * text.size());
  char16_t* const jamo = out.data();
  for (const char16_t c : text) {
    if (!IsSyllable(c)) {
      jamo[size++] = c;
      continue;
    }
    const unsigned index = c - u'가';
    jamo[size] = kFirstInitial + index / (kVowels * kFinals);
    jamo[size + 1] = kFirstVowel + index / kFinals % kVowels;
    jamo[size + 2] = kNoFinal + index % kFinals;
    size += index % kFinals == 0 ? 2 : 3;
  }
  out.resize(size);
}

std::string RomanizeHangul(std::u16string_view jamo) {
  static constexpr Spellings<kInitials> kInitialSounds = {"g",  "kk", "n", "d",  "tt", "r", "m",
                                                          "b",  "pp", "s", "ss", "",   "j", "jj",
                                                          "ch", "k",  "t", "p",  "h"};
  static constexpr Spellings<kVowels> kVowelSounds = {"a",  "ae", "ya", "yae", "eo", "e",  "yeo",
                                                      "ye", "o",  "wa", "wae", "oe", "yo", "u",
                                                      "wo", "we", "wi", "yu",  "eu", "ui", "i"};
  static constexpr Spellings<kFinals> kFinalSounds = {
      "",  "k", "k", "k", "n", "n", "n", "t",  "l", "k", "m", "l", "l", "l",
      "p", "l", "m", "p", "p", "t", "t", "ng", "t", "t", "k", "t", "p", "t"};
  static constexpr Spellings<kFinals> kFinalsBeforeVowel = {
      "",   "g", "kk", "ks", "n",  "nj", "n",  "d",  "r", "lg", "lm", "lb", "ls", "lt",
      "lp", "r", "m",  "b",  "ps", "s",  "ss", "ng", "j", "ch", "k",  "t",  "p",  ""};
  constexpr char16_t kSilent = 0x110B;  // ㅇ
  std::string latin;
  for (size_t i = 0; i < jamo.size(); ++i) {
    const char16_t c = jamo[i];
    if (IsInitial(c)) {
      const std::string_view sound = kInitialSounds[c - kFirstInitial];
      latin += sound == "r" && latin.ends_with('l') ? "l" : sound;
    } else if (IsVowel(c)) {
      latin += kVowelSounds[c - kFirstVowel];
    } else if (IsFinal(c)) {
      const bool runs_on = i + 1 < jamo.size() && jamo[i + 1] == kSilent;
      latin += (runs_on ? kFinalsBeforeVowel : kFinalSounds)[c - kNoFinal];
    }
  }
  return latin;
}

std::string_view KoreanKeysOf(char16_t jamo) {
  if (IsInitial(jamo)) return kInitialKeys[jamo - kFirstInitial];
  if (IsVowel(jamo)) return kVowelKeys[jamo - kFirstVowel];
  if (IsFinal(jamo)) return kFinalKeys[jamo - kNoFinal];
  // Standing alone, ㅀ and ㅄ normalise to these old initials.
  if (jamo == 0x111A) return "fg";
  return jamo == 0x1121 ? "qt" : "";
}

std::optional<std::string> FromKoreanKeyboard(std::string_view typed) {
  constexpr int kFewestSyllables = 3;
  const auto any = [](std::string_view) { return true; };
  // A consonant before a vowel starts the next syllable.
  const auto ends_syllable = [](std::string_view rest) {
    return TakeKeys(kVowelKeys, rest, [](std::string_view) { return true; }) < 0;
  };
  icu::UnicodeString text;
  int syllables = 0;
  while (!typed.empty()) {
    if (!absl::ascii_isascii(typed.front())) return std::nullopt;
    if (!absl::ascii_isalpha(typed.front())) {
      text += static_cast<char16_t>(typed.front());
      typed.remove_prefix(1);
      continue;
    }
    const int initial = TakeKeys(kInitialKeys, typed, any);
    const int vowel = TakeKeys(kVowelKeys, typed, any);
    const int final = TakeKeys(kFinalKeys, typed, ends_syllable);
    if (std::min({initial, vowel, final}) < 0) return std::nullopt;
    text += SyllableOf(initial, vowel, final);
    ++syllables;
  }
  if (syllables < kFewestSyllables) return std::nullopt;
  std::string utf8;
  return text.toUTF8String(utf8);
}

}  // namespace akin
