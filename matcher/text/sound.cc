#include "matcher/text/sound.h"

#include <unicode/translit.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "matcher/text/hangul.h"

namespace akin {
namespace {

// Beside the plain letters, a sound has these consonants: C as in church, S as in ship, T as in
// thin, X as in loch, N as in sing, and R for an r that may not be said. And these vowels: A as in
// cat, E as in sun, I as in mine, Y as in name, and U for one that is hardly there.
bool IsVowelSound(char c) {
  return std::string_view("aeiouAEIYU").find(c) != std::string_view::npos;
}

// Replaces from left to right, by the first rule that fits at each place.
using SoundRule = std::pair<std::string_view, std::string_view>;
std::string Rewrite(std::string_view text, std::span<const SoundRule> rules) {
  std::string rewritten;
  while (!text.empty()) {
    const auto rule = std::ranges::find_if(rules, [&](const SoundRule& each) {
      return each.first[0] == text[0] && text.starts_with(each.first);
    });
    rewritten += rule == rules.end() ? text.substr(0, 1) : rule->second;
    text.remove_prefix(rule == rules.end() ? 1 : rule->first.size());
  }
  return rewritten;
}

// A dollar sign is the end of the word.
constexpr auto kLatinRules = std::to_array<SoundRule>(
    {{"tsch", "C"}, {"sch", "S"}, {"tch", "C"}, {"chr", "kr"}, {"ch", "C"},  {"cz", "C"},
     {"ts", "C"},   {"tz", "C"},  {"sh", "S"},  {"sz", "S"},   {"zh", "j"},  {"dj", "j"},
     {"dge", "j"},  {"th", "T"},  {"kh", "X"},  {"ph", "f"},   {"ck", "k"},  {"ce$", "s"},
     {"ce", "se"},  {"ci", "si"}, {"cy", "si"}, {"que$", "k"}, {"qu", "ku"}, {"x", "ks"},
     {"igh", "I"},  {"eau", "o"}, {"eo", "E"},  {"ee", "i"},   {"ey$", "i"}, {"ie$", "i"},
     {"es$", "Us"}, {"e$", "U"},  {"oo", "u"},  {"ow$", "o"},  {"ou", "u"},  {"ay", "Y"},
     {"ae", "A"},   {"y$", "i"},  {"$", ""}});
// Hangul and kana add a vowel to a consonant that has none.
constexpr auto kSyllabicRules = std::to_array<SoundRule>({{"chi$", "CU"},
                                                          {"si$", "SU"},
                                                          {"ji$", "jU"},
                                                          {"ch", "C"},
                                                          {"ts", "C"},
                                                          {"sh", "S"},
                                                          {"sy", "S"},
                                                          {"swi", "Si"},
                                                          {"eo", "E"},
                                                          {"eu", "U"},
                                                          {"ae", "A"},
                                                          {"ei", "Y"},
                                                          {"ai", "I"},
                                                          {"ou", "o"},
                                                          {"$", ""}});
// Korean consonants change each other, and only some who write it in Latin letters show that.
constexpr auto kAssimilations = std::to_array<SoundRule>({{"ngn", "Nn"},
                                                          {"ngr", "Nn"},
                                                          {"ngl", "Nn"},
                                                          {"kr", "Nn"},
                                                          {"kn", "Nn"},
                                                          {"ngm", "Nm"},
                                                          {"km", "Nm"},
                                                          {"mr", "mn"},
                                                          {"pr", "mn"},
                                                          {"pn", "mn"},
                                                          {"pm", "mm"},
                                                          {"nr", "ll"},
                                                          {"nn", "ll"},
                                                          {"nl", "ll"},
                                                          {"ln", "ll"},
                                                          {"lr", "ll"}});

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
    Swap("aeiouAEIYUy", 45);
    for (const char* close :
         {"ou", "ei", "ae", "ao", "Ee", "Ea", "Ui", "Ue", "Ei", "ER", "Ia", "IY", "Yi", "aU"})
      Swap(close, 26);
    for (const char* close :
         {"iy", "Eo", "Eu", "Uu", "uw", "ow", "Aa", "Ae", "Ya", "Ye", "Ii", "Iy"})
      Swap(close, 12);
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
    Swap("lrR", 6);
    for (size_t c = 0; c < swap_.size(); ++c) swap_[c][c] = 0;

    skip_.fill(90);
    for (const char c : std::string_view("aiouAEr")) skip_[c] = 45;
    for (const char c : std::string_view("ehwy")) skip_[c] = 28;
    skip_['U'] = 6;
    skip_['R'] = 14;
    skip_['I'] = skip_['Y'] = 55;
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
  const std::string spelt = SpellInLatin(word, sound.writing);
  sound.spelling = HashOf(Rewrite(spelt, kAssimilations));
  const bool is_syllabic = sound.writing == Writing::kHangul || sound.writing == Writing::kKana;
  // A word of two letters keeps its last: Le, Si.
  const std::string latin =
      Rewrite(spelt.size() > 2 ? spelt + '$' : spelt,
              is_syllabic ? std::span<const SoundRule>(kSyllabicRules) : kLatinRules);
  for (size_t i = 0; i < latin.size(); ++i) {
    const bool before_vowel = IsVowelSound(latin[i + 1]) || latin[i + 1] == 'y';
    const bool is_faint =
        latin[i] == 'r' && i > 0 && IsVowelSound(latin[i - 1]) &&
        (is_syllabic ? latin[i + 1] == 'U' : !before_vowel && latin[i + 1] != 'r');
    if (latin[i] == 'g' && sound.letters.ends_with('n') && !before_vowel) {
      sound.letters.back() = 'N';
    } else if (!sound.letters.ends_with(latin[i])) {
      sound.letters += is_faint ? 'R' : latin[i];
    }
  }
  return sound;
}

std::string Sound::Key() const {
  constexpr std::string_view kSounds = "kgqcXlrmnNpbfvszSCjtdT";
  constexpr std::string_view kClasses = "kkkkkllmnnppppsssssttt";
  std::string key;
  for (const char letter : letters) {
    const size_t sound = kSounds.find(letter);
    if (sound != std::string_view::npos && !key.ends_with(kClasses[sound])) key += kClasses[sound];
  }
  return key;
}

float SoundSimilarity(const Sound& a, const Sound& b) {
  constexpr size_t kLongest = 48;
  static const SoundCosts costs;
  const std::string& x = a.letters;
  const std::string& y = b.letters;
  if (x.empty() || y.empty() || std::max(x.size(), y.size()) > kLongest) return 0;
  if (a.spelling != 0 && a.spelling == b.spelling) return 1;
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
