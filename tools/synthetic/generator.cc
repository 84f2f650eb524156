#include "tools/synthetic/generator.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <string_view>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "fmt/core.h"

namespace akin {
namespace {

using Forms = std::pair<std::string_view, std::string_view>;  // In full, and in short.

constexpr auto kStreetKinds = std::to_array<Forms>({{"Street", "St"},
                                                    {"Avenue", "Ave"},
                                                    {"Road", "Rd"},
                                                    {"Drive", "Dr"},
                                                    {"Lane", "Ln"},
                                                    {"Court", "Ct"},
                                                    {"Place", "Pl"},
                                                    {"Terrace", "Ter"}});
constexpr auto kProvinces = std::to_array<Forms>({{"경기도", "경기"},
                                                  {"서울특별시", "서울"},
                                                  {"경상남도", "경남"},
                                                  {"경상북도", "경북"},
                                                  {"부산광역시", "부산시"},
                                                  {"전라남도", "전남"},
                                                  {"충청남도", "충남"},
                                                  {"인천광역시", "인천"},
                                                  {"강원특별자치도", "강원도"},
                                                  {"충청북도", "충북"},
                                                  {"대구광역시", "대구"},
                                                  {"대전광역시", "대전"}});
constexpr auto kTrades = std::to_array<std::string_view>(
    {"Cafe", "Pharmacy", "Bakery", "Market", "Motors", "Dental Care", "Books", "Hardware"});
constexpr auto kColours =
    std::to_array<std::string_view>({"Black", "White", "Red", "Silver", "Blue"});
constexpr auto kQuarters = std::to_array<std::string_view>({"North", "South", "East", "West"});
constexpr size_t kSyllableBytes = 3;

uint64_t Mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

enum class List : uint8_t { kGiven = 1, kSurname, kStreet, kCity, kBrand, kDistrict, kRoad };

uint64_t BitsOf(List list, size_t rank) { return Mix(rank * 16 + static_cast<uint64_t>(list)); }

size_t Take(uint64_t& bits, size_t limit) { return std::exchange(bits, bits / limit) % limit; }

std::string Name(List list, size_t rank) {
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

std::string KoreanName(List list, size_t rank) {
  constexpr std::string_view kSyllables =
      "가강거경계고공관광구군금기남내노다단대덕도동두마매명모목문미반방백범보복봉부북사산삼상서석선"
      "성"
      "소송수순시신안암양어연영오옥온와용우운원월유은이인일자장전정제조종주죽중지진창천청초태평포하"
      "학"
      "한해행향현호화황효흥";
  uint64_t bits = BitsOf(list, rank);
  std::string name;
  for (size_t count = list == List::kRoad && Take(bits, 4) == 0 ? 3 : 2; count > 0; --count) {
    name += kSyllables.substr(kSyllableBytes * Take(bits, kSyllables.size() / kSyllableBytes),
                              kSyllableBytes);
  }
  return name;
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

Cells WordsOf(const std::string& value) { return absl::StrSplit(value, ' ', absl::SkipEmpty()); }
bool IsNumber(const std::string& word) { return word.front() >= '0' && word.front() <= '9'; }

}  // namespace

// Zipf's law, less steep among the first few.
size_t Generator::Rank(size_t ranks) {
  constexpr double kHead = 20;
  return static_cast<size_t>(kHead *
                             (std::pow(static_cast<double>(ranks) / kHead + 1, Unit()) - 1));
}

std::string Generator::HouseNumber() {
  return std::to_string(static_cast<int>(std::pow(10, 3.5 * Unit())));
}

std::string Generator::Street() {
  const size_t rank = Rank(local_ ? 14 : 12'000);
  std::string street = fmt::format("{} {} {}", HouseNumber(), Name(List::kStreet, rank),
                                   kStreetKinds[rank % kStreetKinds.size()].first);
  if (shape_ != Shape::kShops && Chance(0.2)) street += fmt::format(" Flat {}", 1 + Below(40));
  return street;
}

std::string Generator::Date() {
  const size_t day = Below(size_t{70} * 12 * 28);
  return fmt::format("{}-{:02}-{:02}", 1935 + day / 336, 1 + day / 28 % 12, 1 + day % 28);
}

std::string Generator::KoreanRoad() {
  const size_t road = Below(local_ ? 24 : 20'000);
  uint64_t bits = Mix(road / 4);
  const size_t district = Take(bits, local_ ? 3 : 230) * (local_ ? kProvinces.size() : 1);
  const std::array<std::string, 4> kinds = {"로", "길",
                                            fmt::format("로{}번길", 1 + Take(bits, 200)),
                                            fmt::format("{}길", 1 + Take(bits, 9))};
  return fmt::format("{} {}{} {}{}", kProvinces[district % kProvinces.size()].first,
                     KoreanName(List::kDistrict, district), district % 3 == 0 ? "구" : "시",
                     KoreanName(List::kRoad, road / 4), kinds[road % 4]);
}

std::string Generator::KoreanNumber() {
  const std::string house = HouseNumber();
  return Chance(0.4) ? fmt::format("{}-{}", house, 1 + Below(30)) : house;
}

std::string Generator::Product() {
  const std::string brand = Name(List::kBrand, Rank(300));
  const std::string line = Name(List::kStreet, Rank(3'000));
  const size_t bits = random_();
  return fmt::format("{} {} {:c}{:c}-{} {}", brand, line, static_cast<char>('A' + bits % 26),
                     static_cast<char>('A' + bits / 26 % 26), 100 + bits / 676 % 900,
                     kColours[(bits >> 32) % kColours.size()]);
}

std::string Generator::Variant(const std::string& product) {
  Cells words = WordsOf(product);
  if (Chance(0.5)) {
    words[3] = kColours[Below(kColours.size())];
  } else {
    const size_t at = Below(2);
    words[2][at] = static_cast<char>('A' + Below(26));
  }
  return absl::StrJoin(words, " ");
}

Cells Generator::Columns() const {
  switch (shape_) {
    case Shape::kCustomers:
      return {"name", "street", "city", "state", "zip"};
    case Shape::kContacts:
      return {"given", "surname", "street", "city", "phone"};
    case Shape::kPatients:
      return {"given", "surname", "born"};
    case Shape::kShops:
      return {"name", "street", "city"};
    case Shape::kProducts:
      return {"product"};
    default:
      return {"address"};
  }
}

Cells Generator::Fresh() {
  const std::string given = Name(List::kGiven, Rank(5'000));
  const std::string surname = Name(List::kSurname, Rank(90'000));
  const size_t place = Rank(local_ ? 4 : 40'000);
  const std::string city = Name(List::kCity, place);
  switch (shape_) {
    case Shape::kCustomers:
      return {given + " " + surname,
              Street(),
              city,
              {static_cast<char>('A' + place % 50 / 5), static_cast<char>('K' + place % 5)},
              fmt::format("{:05}", Mix(place + 1) % 100'000)};
    case Shape::kContacts:
      return {given, surname, Street(), city,
              fmt::format("{:03}-{:04}", place % 1000, Below(10'000))};
    case Shape::kPatients:
      return {given, surname, Date()};
    case Shape::kShops:
      return {fmt::format("{} {}", Name(List::kBrand, place), kTrades[place % kTrades.size()]),
              Street(), Name(List::kCity, Rank(100))};
    case Shape::kProducts:
      return {Product()};
    case Shape::kStreets:
      return {fmt::format("{} {} {}", Street(), city, kQuarters[Below(kQuarters.size())])};
    default:
      return {KoreanRoad().append(" ").append(KoreanNumber())};
  }
}

Cells Generator::Relative(const Cells& row) {
  const Cells other = Fresh();
  Cells relative = row;
  Cells words = WordsOf(row[0]);
  switch (shape_) {
    case Shape::kShops:
      return {row[0], other[1], Chance(0.6) ? row[2] : other[2]};
    case Shape::kPatients:
      return {other[0], row[1], other[2]};
    case Shape::kProducts:
      return {Variant(row[0])};
    case Shape::kKorean:
      if (Chance(0.4)) {  // The same number on another road, or on a side street of this one.
        const bool is_main = words[2].ends_with("로") && Chance(0.6);
        words[2] = is_main ? fmt::format("{}{}길", words[2], 1 + Below(80)) : WordsOf(other[0])[2];
        break;
      }
      words.back() =
          Chance(0.5)
              ? KoreanNumber()
              : fmt::format("{}-{}", words.back().substr(0, words.back().find('-')), 1 + Below(9));
      break;
    case Shape::kStreets: {
      if (Chance(0.5)) {
        const size_t at = Chance(0.5) ? 1 : words.size() - 1;
        words[at] = at == 1 ? WordsOf(other[0])[1] : WordsOf(other[0]).back();
        break;
      }
      std::string& number = words.size() > 5 ? words[4] : words[0];
      number = Chance(0.2) ? std::to_string(std::stoi(number)) + static_cast<char>('A' + Below(4))
                           : std::to_string(std::stoi(number) + 1 + Below(4));
      break;
    }
    default:
      words[0] = WordsOf(other[0])[0];
      if (shape_ == Shape::kContacts && Chance(0.5)) relative.back() = other.back();
  }
  relative[0] = absl::StrJoin(words, " ");
  return relative;
}

std::string Generator::Typo(std::string word) {
  const size_t at = Below(word.size());
  const auto other = static_cast<char>(IsNumber(word) ? '0' + Below(10) : 'a' + Below(26));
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

std::string Generator::Spoil(const std::string& value, bool is_name) {
  Cells words = WordsOf(value);
  const size_t at = Below(words.size());
  const size_t kind = Below(10);
  if (kind < 3) {
    for (std::string& word : words) {
      const auto* forms = std::ranges::find(kStreetKinds, word, &Forms::first);
      if (forms != kStreetKinds.end()) word = forms->second;
    }
    if (is_name && kind == 0 && shape_ <= Shape::kContacts) words[0] = words[0].substr(0, 1) + ".";
  } else if (kind == 3 && !is_name && words.size() == 1 && shape_ != Shape::kPatients) {
    return "";
  } else if (kind == 4 && at > 0 && !IsNumber(words[at - 1])) {
    words[at - 1] += words[at];
    words.erase(words.begin() + static_cast<ptrdiff_t>(at));
  } else if (kind == 5 && is_name && words.size() == 2) {
    std::swap(words[0], words[1]);
  } else if (words[at].find('-') == 2) {
    words[at].erase(2, 1);
  } else if (!IsNumber(words[at]) || words.size() == 1) {
    words[at] = Typo(words[at]);
  }
  return absl::StrJoin(words, " ");
}

std::string Generator::SpoilKorean(const std::string& address) {
  Cells words = WordsOf(address);
  if (Chance(0.3)) words[1].resize(words[1].size() - kSyllableBytes);
  if (Chance(0.25)) ChangeVowel(Below(21), words[2]);
  if (Chance(0.6)) words[0] = std::ranges::find(kProvinces, words[0], &Forms::first)->second;
  if (Chance(0.2)) words.erase(words.begin());
  std::string text = absl::StrJoin(words, Chance(0.2) ? "" : " ");
  if (Chance(0.15)) return text + fmt::format(", {}층", 1 + Below(15));
  return Chance(0.1) ? text + fmt::format(" {}동 {}호", 101 + Below(9), 101 + Below(1400)) : text;
}

Cells Generator::Dirty(const Cells& row) {
  Cells copy = row;
  while (copy == row) {
    if (shape_ == Shape::kKorean) {
      copy[0] = SpoilKorean(row[0]);
      continue;
    }
    for (size_t i = 0; i < row.size(); ++i) {
      if (Chance(i < 2 ? 0.6 : 0.2)) copy[i] = Spoil(row[i], i == 0 && row.size() > 1);
    }
  }
  return copy;
}

}  // namespace akin
