#include "matcher/text/sound.h"

#include <unicode/translit.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "matcher/text/hangul.h"

namespace akin {
namespace {

// Beside the plain letters, a sound has C for ch, S for sh, T for th, X for kh, N for ng, E for the
// vowel of "sun" and U for the vowel that Hangul puts after a lone consonant.
bool IsVowelSound(char c) { return std::string_view("aeiouEU").find(c) != std::string_view::npos; }

// The Latin letters of each letter of one script. ICU is slow, so it is asked once for each.
class LatinTable {
 public:
  LatinTable(const char* rules, char16_t first, char16_t end) : first_(first) {
    UErrorCode error = U_ZERO_ERROR;
    const std::unique_ptr<icu::Transliterator> to_latin(icu::Transliterator::createInstance(
        icu::UnicodeString(rules).append("; Latin-ASCII; Lower"), UTRANS_FORWARD, error));
    for (char16_t letter = first; letter < end; ++letter) {
      icu::UnicodeString text(letter);
      to_latin->transliterate(text);
      std::erase_if(text.toUTF8String(letters_.emplace_back()),
                    [](char c) { return !absl::ascii_islower(c); });
    }
  }

  std::string_view operator[](char16_t letter) const {
    const size_t i = letter - first_;
    return i < letters_.size() ? letters_[i] : std::string_view();
  }

  std::string Spell(std::u16string_view word) const {
    std::string latin;
    for (const char16_t letter : word) latin += (*this)[letter];
    return latin;
  }

 private:
  char16_t first_;
  std::vector<std::string> letters_;
};

// A voicing mark changes the consonant before it, and a small kana replaces the vowel.
std::string SpellKana(std::u16string_view word) {
  static const LatinTable table("Katakana-Latin", u'ァ', u'ー');
  constexpr std::u16string_view kSmall = u"ァィゥェォャュョ";
  constexpr std::string_view kUnvoiced = "kstchf";
  std::string latin;
  size_t last = 0;
  for (const char16_t kana : word) {
    if (kana == u'ッ') continue;
    if (kana == 0x3099 || kana == 0x309A) {
      if (last == latin.size()) continue;
      const size_t i = kUnvoiced.find(latin[last]);
      latin[last] = kana == 0x309A ? 'p' : i == std::string_view::npos ? 'v' : "gzdjbb"[i];
      continue;
    }
    if (kSmall.find(kana) == std::u16string_view::npos) {
      last = latin.size();
    } else if (latin.size() > last + 1) {
      latin.pop_back();
    }
    latin += table[kana];
  }
  return latin;
}

std::string SpellInLatin(std::u16string_view word, Writing writing) {
  switch (writing) {
    case Writing::kGreek: {
      static const LatinTable table("Greek-Latin/UNGEGN", 0x370, 0x400);
      return table.Spell(word);
    }
    case Writing::kCyrillic: {
      static const LatinTable table("Russian-Latin/BGN; Cyrillic-Latin", 0x400, 0x530);
      return table.Spell(word);
    }
    case Writing::kArabic: {
      static const LatinTable table("Arabic-Latin", 0x620, 0x700);
      return table.Spell(word);
    }
    case Writing::kHangul:
      return RomanizeHangul(word);
    case Writing::kKana:
      return SpellKana(word);
    default: {
      std::string latin;
      for (const char16_t letter : word) {
        if (WritingOf(letter) == Writing::kLatin) latin += static_cast<char>(letter);
      }
      return latin;
    }
  }
}

// The costs of edits, in hundredths.
class SoundCosts {
 public:
  SoundCosts() {
    for (auto& row : swap_) row.fill(120);
    Swap("aeiouEUy", 45);
    for (const char* close : {"ou", "ei", "ae", "ao", "Ee", "Ea", "Ui", "Ue"}) Swap(close, 28);
    for (const char* close : {"iy", "Eo", "Eu", "Uu", "uw", "ow"}) Swap(close, 12);
    for (const char* near :
         {"pbfv", "kgqcX", "tdT", "szSCjc", "mnN", "hfw", "gj", "Ck", "Xh", "ln", "jh",
          "gh",   "ji",    "tC",  "tS",     "ts",  "vu",  "dj", "zt", "qC", "Ng"}) {
      Swap(near, 45);
    }
    for (const char* same :
         {"kg", "pb", "td", "pf", "bv", "vw", "bw", "kcq", "sc", "sS", "sz", "zj",
          "jC", "cC", "zC", "SC", "sT", "tT", "nN", "jy",  "Xk", "Xh", "Ch", "fh"}) {
      Swap(same, 18);
    }
    Swap("lr", 6);
    for (size_t c = 0; c < swap_.size(); ++c) swap_[c][c] = 0;

    skip_.fill(90);
    for (const char c : std::string_view("aiouEr")) skip_[c] = 45;
    for (const char c : std::string_view("ehwy")) skip_[c] = 28;
    skip_['U'] = 4;
  }

  int Replace(char a, char b) const { return swap_[a][b]; }
  int Skip(char c) const { return skip_[c]; }

 private:
  void Swap(std::string_view letters, uint8_t cost) {
    for (const char a : letters) {
      for (const char b : letters) swap_[a][b] = cost;
    }
  }

  std::array<std::array<uint8_t, 128>, 128> swap_{};
  std::array<uint8_t, 128> skip_{};
};

}  // namespace

Sound Sound::Of(std::u16string_view word) {
  Sound sound{.writing = word.empty() ? Writing::kNone : WritingOf(word.front())};
  std::string latin = SpellInLatin(word, sound.writing);
  absl::StrReplaceAll(
      {{"tsch", "C"}, {"sch", "S"}, {"tch", "C"}, {"ch", "C"}, {"cz", "C"}, {"ts", "C"},
       {"tz", "C"},   {"sh", "S"},  {"sz", "S"},  {"zh", "j"}, {"dj", "j"}, {"th", "T"},
       {"kh", "X"},   {"ph", "f"},  {"ck", "k"},  {"x", "ks"}, {"eo", "E"}, {"ee", "i"},
       {"oo", "u"},   {"ou", "u"},  {"ae", "e"}},
      &latin);
  if (sound.writing == Writing::kHangul) absl::StrReplaceAll({{"eu", "U"}}, &latin);
  for (size_t i = 0; i < latin.size(); ++i) {
    const bool is_ng =
        latin[i] == 'g' && sound.letters.ends_with('n') && !IsVowelSound(latin[i + 1]);
    if (is_ng) {
      sound.letters.back() = 'N';
    } else if (!sound.letters.ends_with(latin[i])) {
      sound.letters += latin[i];
    }
  }
  return sound;
}

std::string Sound::Key() const {
  constexpr std::string_view kSounds = "kgqcXlrmnNpbfvszSCjtdT";
  constexpr std::string_view kClasses = "kkkkkllmnnppppsssssttt";
  std::string key;
  for (size_t i = 0; i < letters.size(); ++i) {
    const char next = letters[i + 1];
    const bool is_soft_c = letters[i] == 'c' && (next == 'e' || next == 'i' || next == 'y');
    const size_t sound = kSounds.find(is_soft_c ? 's' : letters[i]);
    // An r with no vowel after it is often not said.
    const bool is_faint =
        letters[i] == 'r' && ((!IsVowelSound(next) && next != 'y') || next == 'U');
    if (sound == std::string_view::npos || is_faint || key.ends_with(kClasses[sound])) continue;
    key += kClasses[sound];
  }
  return key;
}

float SoundSimilarity(const Sound& a, const Sound& b) {
  constexpr size_t kLongest = 48;
  static const SoundCosts costs;
  const std::string& x = a.letters;
  const std::string& y = b.letters;
  if (x.empty() || y.empty() || std::max(x.size(), y.size()) > kLongest) return 0;
  // Arabic leaves short vowels out, and kana has a vowel after nearly every consonant.
  const auto skip = [](char c, Writing own, Writing other) {
    const bool is_added = (other == Writing::kArabic && IsVowelSound(c)) ||
                          (own == Writing::kKana && (c == 'u' || c == 'o'));
    return is_added ? 10 : costs.Skip(c);
  };
  std::array<int, kLongest> skips_of_y{};
  std::array<int, kLongest + 1> row{};
  for (size_t j = 0; j < y.size(); ++j) {
    skips_of_y[j] = skip(y[j], b.writing, a.writing);
    row[j + 1] = row[j] + skips_of_y[j];
  }
  const int all_of_y = row[y.size()];
  for (const char c : x) {
    const int skip_of_x = skip(c, a.writing, b.writing);
    int diagonal = std::exchange(row[0], row[0] + skip_of_x);
    for (size_t j = 0; j < y.size(); ++j) {
      const int best = std::min(
          {diagonal + costs.Replace(c, y[j]), row[j + 1] + skip_of_x, row[j] + skips_of_y[j]});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return std::max(
      0.0F, 1 - 2 * static_cast<float>(row[y.size()]) / static_cast<float>(row[0] + all_of_y));
}

float TrustOfSound(float similarity) {
  constexpr float kByChance = 0.5F;
  return std::clamp((similarity - kByChance) * 2.1F, 0.0F, 0.98F);
}

}  // namespace akin
