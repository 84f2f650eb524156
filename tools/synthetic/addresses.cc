#include "tools/synthetic/addresses.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "fmt/format.h"
#include "tools/synthetic/generator.h"

namespace akin {
namespace {

constexpr auto kStreetTypes =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"Street", "St"},
                                                                  {"Avenue", "Ave"},
                                                                  {"Road", "Rd"},
                                                                  {"Drive", "Dr"},
                                                                  {"Lane", "Ln"},
                                                                  {"Court", "Ct"},
                                                                  {"Place", "Pl"},
                                                                  {"Terrace", "Ter"}});
constexpr size_t kBytesOfSyllable = 3;

std::string HouseNumber(Random& random) {
  return std::to_string(static_cast<int>(std::pow(10, 3.5 * random.Unit())));
}

std::string KoreanNumber(Random& random) {
  const std::string house = HouseNumber(random);
  return random.Chance(0.4) ? fmt::format("{}-{}", house, 1 + random.Below(30)) : house;
}

// Each as its province and itself.
const std::vector<Cells>& KoreanDistricts() {
  static const auto districts = [] {
    std::vector<Cells> all;
    for (const Cells& line : CapitalisedLines(WordList::kKoreanDistricts, /*ascii=*/false)) {
      for (size_t i = 1; i < line.size(); ++i) all.push_back({line[0], line[i]});
    }
    return all;
  }();
  return districts;
}

std::string KoreanRoad(Random& random, size_t road) {
  const std::string name = InventedKoreanName(NameList::kRoad, road);
  const size_t side = 1 + random.Below(6) * (1 + Mix(road) % 30);
  return random.OneOf({name + "로", name + "길", fmt::format("{}로{}번길", name, side),
                       fmt::format("{}{}길", name, side)});
}

// Gives the first syllable of `word` another vowel.
void ChangeVowel(size_t vowel, std::string& word) {
  constexpr size_t kFirstSyllable = 0xAC00;
  const auto byte = [&](size_t i) {
    return static_cast<size_t>(static_cast<unsigned char>(word[i]));
  };
  const size_t old =
      ((byte(0) & 0xF) << 12 | (byte(1) & 0x3F) << 6 | (byte(2) & 0x3F)) - kFirstSyllable;
  const size_t point = kFirstSyllable + old / 588 * 588 + vowel * 28 + old % 28;
  word[0] = static_cast<char>(0xE0 | point >> 12);
  word[1] = static_cast<char>(0x80 | (point >> 6 & 0x3F));
  word[2] = static_cast<char>(0x80 | (point & 0x3F));
}

// 12 Mapo-ro 3beon-gil, Mapo-gu, Seoul
std::string Romanised(const Cells& words) {
  const auto latin = [](const std::string& hangul) {
    return Transliterate(hangul, "Hangul-Latin; Latin-ASCII; [-] Remove");
  };
  const auto with_ending = [&](const std::string& name) {
    return latin(name.substr(0, name.size() - kBytesOfSyllable)) + "-" +
           absl::StrReplaceAll(latin(name.substr(name.size() - kBytesOfSyllable)), {{"lo", "ro"}});
  };
  const size_t digits = std::min(words[2].find_first_of("0123456789"), words[2].size());
  const std::string name = words[2].substr(0, digits);
  const std::string road =
      name.ends_with("로") || name.ends_with("길") ? with_ending(name) : latin(name);
  return fmt::format("{} {} {}, {}", words[3], road,
                     digits < words[2].size() ? with_ending(words[2].substr(digits)) : "",
                     with_ending(words[1]));
}

class Addresses : public Generator {
 public:
  using Generator::Generator;

  Cells Columns() const override { return {"address"}; }

  Cells Fresh() override {
    if (shape_ == Shape::kKorean) return {InventKoreanAddress(random_, local_)};
    if (shape_ == Shape::kKoreanTowns)
      return {Joined(random_.Pick(KoreanDistricts())) + " " + Town()};
    const size_t city = random_.Rank(local_ ? 4 : 40'000);
    const std::string street = InventStreet(random_, local_);
    return {fmt::format("{}, {} {}", street, InventedName(NameList::kCity, city),
                        10'000 + Mix(city) % 90'000)};
  }

  Cells Relative(const Cells& row) override {
    Cells words = WordsOf(row[0]);
    const Cells other = WordsOf(Fresh()[0]);
    if (shape_ == Shape::kKoreanTowns) {
      words.back() = other.back();
    } else if (shape_ == Shape::kStreets) {
      if (random_.Chance(0.5)) return {NextDoor(random_, row[0])};
      if (random_.Chance(0.5))
        return {row[0].substr(0, row[0].find(',')) + ", " + Joined({other.end() - 2, other.end()})};
      words[1] = other[1];
    } else if (random_.Chance(
                   0.4)) {  // The same number on another road, or on a side road of this one.
      const bool is_main = words[2].ends_with("로") && random_.Chance(0.6);
      words[2] = is_main ? fmt::format("{}{}길", words[2], 1 + random_.Below(80)) : other[2];
    } else {
      const std::string main = words.back().substr(0, words.back().find('-'));
      const std::string other_number = KoreanNumber(random_);
      words.back() =
          random_.OneOf({other_number, main, fmt::format("{}-{}", main, 1 + random_.Below(9))});
    }
    return {Joined(words)};
  }

 private:
  std::string Town() {
    const std::string town = InventedKoreanName(NameList::kDistrict, random_.Below(3'000));
    if (random_.Chance(0.5)) return town + "동";
    return town + "면 " + InventedKoreanName(NameList::kRoad, random_.Below(9'000)) + "리";
  }

  // The same flat, whichever way it is written.
  std::string Details(const std::string& address) {
    const uint64_t bits = Mix(std::accumulate(address.begin(), address.end(), uint64_t{0}));
    const size_t floor = 1 + bits % 15;
    const size_t block = 101 + bits / 15 % 9;
    const std::string name = InventedKoreanName(NameList::kBrand, random_.Below(900));
    return random_.OneOf({"", "", "", fmt::format(", {}층", floor),
                          fmt::format(" {}동 {}01호", block, floor), fmt::format(" ({}동)", name),
                          fmt::format(" {}빌딩 {}층", name, floor),
                          fmt::format(" ({}동, {}아파트)", name, name)});
  }

  Cells Rewrite(Cells row) override {
    Cells words = WordsOf(row[0]);
    if (shape_ == Shape::kKorean) {
      if (random_.Chance(0.08)) return {Romanised(words)};
      const std::string postcode =
          random_.Chance(0.08) ? fmt::format("({}) ", 10'000 + row[0].size() * 500) : "";
      const std::string typed = RewriteKoreanAddress(random_, row[0]);
      return {postcode + typed + Details(row[0])};
    }
    if (shape_ == Shape::kKoreanTowns) {
      if (random_.Chance(0.3)) {
        for (size_t i = 1; i < words.size(); ++i)
          words[i].resize(words[i].size() - (words[i].size() > 6 ? kBytesOfSyllable : 0));
        return {Joined(words)};
      }
      if (words.back().ends_with("동") && random_.Chance(0.3))
        words.back().insert(words.back().size() - kBytesOfSyllable, "2");
      words.push_back(KoreanNumber(random_));
      return {Joined(words) + Details(row[0])};
    }
    // A suburb, a county or the name of the house, which the other list does without.
    if (random_.Chance(0.3))
      words.insert(words.end() - 1 - static_cast<ptrdiff_t>(random_.Below(2)),
                   InventedName(NameList::kDistrict, random_.Rank(900)));
    if (random_.Chance(0.1))
      words.insert(words.begin(), InventedName(NameList::kBrand, random_.Rank(900)) + " House");
    if (random_.Chance(0.25)) {
      words.pop_back();
    } else if (random_.Chance(0.3)) {
      words.erase(words.end() - 2);
    }
    std::string text = RewriteStreet(random_, Joined(words));
    if (random_.Chance(0.3)) std::erase(text, ',');
    return {text};
  }
};

}  // namespace

std::string InventStreet(Random& random, bool local) {
  const size_t rank = random.Rank(local ? 14 : 12'000);
  const std::string street =
      fmt::format("{} {} {}", HouseNumber(random), InventedName(NameList::kStreet, rank),
                  kStreetTypes[rank % kStreetTypes.size()].first);
  return random.Chance(0.2) ? fmt::format("{} Flat {}", street, 1 + random.Below(40)) : street;
}

std::string NextDoor(Random& random, const std::string& street) {
  Cells words = WordsOf(street);
  const auto flat = std::ranges::find(words, "Flat");
  std::string& number = flat == words.end() ? words[0] : flat[1];
  const std::string rest = number.ends_with(',') ? "," : "";
  const bool takes_letter = random.Chance(0.2);
  number = takes_letter
               ? std::to_string(std::stoi(number)) + static_cast<char>('A' + random.Below(4))
               : std::to_string(std::stoi(number) + 1 + random.Below(4));
  number += rest;
  return Joined(words);
}

std::string RewriteStreet(Random& random, const std::string& street) {
  std::string text = street;
  if (random.Chance(0.6)) {
    for (const auto& [full, brief] : kStreetTypes)
      absl::StrReplaceAll({{std::string(full), std::string(brief)}}, &text);
  }
  if (random.Chance(0.3))
    absl::StrReplaceAll({{"Flat ", random.OneOf({"Apt ", "#", "Unit "})}}, &text);
  return random.Chance(0.5) ? random.Mistype(text) : text;
}

std::string InventKoreanAddress(Random& random, bool local) {
  const size_t road = random.Below(local ? 6 : 5'000);
  const Cells& district = KoreanDistricts()[Mix(road) % (local ? 3 : KoreanDistricts().size())];
  const std::string name = KoreanRoad(random, road);
  return Joined({district[0], district[1], name, KoreanNumber(random)});
}

std::string RewriteKoreanAddress(Random& random, const std::string& address) {
  static const std::vector<Cells> provinces =
      CapitalisedLines(WordList::kKoreanProvinces, /*ascii=*/false);
  Cells words = WordsOf(address);
  if (random.Chance(0.15) && words[1].size() > 2 * kBytesOfSyllable)
    words[1].resize(words[1].size() - kBytesOfSyllable);
  if (random.Chance(0.12)) ChangeVowel(random.Below(21), words[2]);
  if (random.Chance(0.6))
    words[0] = random.Pick(
        *std::ranges::find(provinces, words[0], [](const Cells& names) { return names[0]; }));
  if (random.Chance(0.2)) words.erase(words.begin());
  return Joined(words, random.Chance(0.2) ? "" : " ");
}

std::unique_ptr<Generator> AddressGenerator(Shape shape, uint64_t seed, bool local) {
  return std::make_unique<Addresses>(shape, seed, local);
}

}  // namespace akin
