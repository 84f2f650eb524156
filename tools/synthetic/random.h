// Random choices, invented names and typing errors. The same seed gives the same on every machine.

#ifndef AKIN_TOOLS_SYNTHETIC_RANDOM_H_
#define AKIN_TOOLS_SYNTHETIC_RANDOM_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "matcher/lists/lists.h"

namespace akin {

using Cells = std::vector<std::string>;

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  size_t Below(size_t limit) { return engine_() % limit; }
  double Unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  bool Chance(double probability) { return Unit() < probability; }
  // By Zipf's law, less steep among the first few.
  size_t Rank(size_t ranks);

  std::string OneOf(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[Below(choices.size())]);
  }
  template <typename Choices>
  const auto& Pick(const Choices& choices) {
    return choices[Below(choices.size())];
  }

  std::string Digits(size_t count);
  std::string Capitals(size_t count);
  // With one slip, if it is ASCII.
  std::string Typo(std::string word);
  // With a slip in one of its words that is no number, or with two of them run together.
  std::string Mistype(const std::string& value);

 private:
  std::mt19937_64 engine_;
};

uint64_t Mix(uint64_t x);

// Each is a list of names of its own.
enum class NameList : uint8_t {
  kGiven = 1,
  kSurname,
  kStreet,
  kCity,
  kBrand,
  kDistrict,
  kRoad,
  kTerm
};

// A name made of syllables.
std::string InventedName(NameList list, size_t rank);
std::string InventedKoreanName(NameList list, size_t rank);

// The lines of a built-in list, each with its entries capitalised. Only ASCII ones, or only the
// others.
std::vector<Cells> CapitalisedLines(WordList list, bool ascii = true);
Cells CapitalisedEntries(WordList list, bool ascii = true);

Cells WordsOf(const std::string& value);
std::string Joined(const Cells& words, std::string_view separator = " ");

// By ICU's transform of that name, such as "Latin-Cyrillic".
std::string Transliterate(const std::string& text, const std::string& transform);

}  // namespace akin

#endif  // AKIN_TOOLS_SYNTHETIC_RANDOM_H_
