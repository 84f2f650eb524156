// Addresses in Latin letters: "Flat 3, 62A W 6th St, Fenwick 10036", or "Bahnhofstr. 5, 97082
// Würzburg".

#include <unicode/rbnf.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "matcher/address/postcode.h"
#include "matcher/address/readers.h"
#include "matcher/text/lexicon.h"

namespace akin {
namespace {

using Text = std::u16string_view;

// The digits of "sixth" or of "twentyfirst". Empty for any other word.
Text DigitsOfOrdinal(Text word) {
  constexpr int kMost = 100;
  if (!word.ends_with(u"th") && !word.ends_with(u"first") && !word.ends_with(u"second") &&
      !word.ends_with(u"third"))
    return {};
  static const auto ordinals = [] {
    absl::flat_hash_map<uint64_t, std::u16string> digits;
    UErrorCode error = U_ZERO_ERROR;
    icu::RuleBasedNumberFormat format(icu::URBNF_SPELLOUT, icu::Locale::getEnglish(), error);
    format.setDefaultRuleSet("%spellout-ordinal", error);
    for (int number = 1; number < kMost; ++number) {
      icu::UnicodeString spelt;
      format.format(number, spelt).findAndReplace("-", "");
      const std::string decimal = std::to_string(number);
      digits[HashOf({spelt.getBuffer(), static_cast<size_t>(spelt.length())})].assign(
          decimal.begin(), decimal.end());
    }
    return digits;
  }();
  const auto found = ordinals.find(HashOf(word));
  return found == ordinals.end() ? Text() : found->second;
}

// The standard form of a word that `lexicon` has on one of its first `lines`.
Text StandardIn(const Lexicon& lexicon, uint64_t hash, size_t lines = SIZE_MAX) {
  const std::span<const Lexicon::Place> places = lexicon.Find(hash);
  return places.empty() || places.front().line >= lines ? Text()
                                                        : lexicon.StandardOf(places.front()).text;
}

Text RoadTypeOf(uint64_t hash) { return StandardIn(Lexicon::Of<WordList::kStreetTypes>(), hash); }

Text DirectionOf(const Word& word) {
  constexpr size_t kPointsOfCompass = 8;  // The list starts with them.
  return StandardIn(Lexicon::Of<WordList::kAddressWords>(), word.hash, kPointsOfCompass);
}

// These end a road's name wherever they stand. Others, such as Hill and Park, may be part of it.
bool IsSureRoadType(Text type) {
  static constexpr auto kSure = std::to_array<Text>(
      {u"street", u"avenue", u"road", u"drive", u"lane", u"boulevard", u"court", u"place",
       u"circle", u"terrace", u"way", u"highway", u"parkway", u"close", u"crescent"});
  return std::ranges::find(kSure, type) != kSure.end();
}

bool IsFloorName(Text word) {
  return word == u"ground" || word == u"top" || word == u"upper" || word == u"lower" ||
         word == u"basement";
}

// The length of the type that German and its neighbours join to the name: Bahnhofstraße.
size_t JoinedRoadType(Text word) {
  constexpr size_t kShortestName = 3;
  static constexpr auto kTypes = std::to_array<Text>(
      {u"strasse", u"str", u"weg", u"platz", u"gasse", u"allee", u"ring", u"damm", u"ufer",
       u"straat", u"laan", u"plein", u"gracht", u"gatan", u"vagen", u"vej"});
  for (const Text type : kTypes) {
    if (word.back() == type.back() && word.size() >= type.size() + kShortestName &&
        word.ends_with(type))
      return type.size();
  }
  return 0;
}

// Labels the words, the surest parts first, and then writes them.
class LatinAddressReader {
 public:
  LatinAddressReader(Tokenizer& value, WordWriter& out)
      : value_(value), words_(value.words()), labels_(words_.size()), out_(out) {}

  void Read(Part role) {
    if (role == Part::kHouse) {
      if (IsFreeNumber(0)) LabelHouse(0);
    } else if (role == Part::kTown || role == Part::kPostcode) {
      LabelPlaces(0, role == Part::kTown ? Part::kTown : Part::kNone);
    } else {
      LabelUnits();
      const size_t end = LabelRoad();
      LabelPlaces(std::max<size_t>(end, 1), end > 0 ? Part::kTown : Part::kNone);
    }
    for (size_t i = 0; i < words_.size(); i += labels_[i].words) Write(i);
  }

 private:
  struct Label {
    Part part = Part::kNone;
    // Empty if the word is its own standard form.
    Text standard;
    size_t words = 1;
  };

  bool IsFree(size_t i) const { return i < words_.size() && labels_[i].part == Part::kNone; }
  bool IsFreeNumber(size_t i) const { return IsFree(i) && words_[i].is_number(); }
  bool IsFreeName(size_t i) const { return IsFree(i) && !words_[i].is_number(); }
  bool IsLetter(size_t i) const { return IsFreeName(i) && words_[i].spelling.length == 1; }

  bool Follows(char16_t mark, size_t i) const {
    const size_t begin = i == 0 ? 0 : value_.ExtentOf(i - 1).end;
    return Text(value_.text().symbols).substr(begin, value_.ExtentOf(i).begin - begin).find(mark) !=
           Text::npos;
  }
  bool StartsLine(size_t i) const { return i == 0 || i >= words_.size() || Follows(u',', i); }

  // 6th
  bool IsOrdinal(size_t i) const {
    const Extent extent = value_.ExtentOf(i);
    return words_[i].is_number() && IsDigit(words_[i].text().back()) &&
           extent.end - extent.begin == words_[i].spelling.length + 2U;
  }

  // Flat 14, #3B, 3rd Floor.
  void LabelUnits() {
    for (size_t i = 0; i < words_.size(); ++i) {
      if (i > 0 && IsFreeNumber(i) && Follows(u'#', i)) labels_[i].part = Part::kUnit;
      const bool has_label = IsFreeNumber(i + 1) || IsLetter(i + 1) ||
                             (i > 0 && words_[i].text().starts_with(u'f')) || IsFreeNumber(i - 1);
      if (!has_label || words_[i].is_number()) continue;
      const Text word = StandardIn(Lexicon::Of<WordList::kUnitWords>(), words_[i].hash);
      if (word.empty()) continue;
      const bool is_floor = word == u"floor" || word == u"level" || word == u"etage" ||
                            word == u"stock" || word == u"obergeschoss";
      const bool is_block =
          word == u"building" || word == u"block" || word == u"tower" || word == u"wing";
      const Part part = is_floor ? Part::kFloor : is_block ? Part::kBlock : Part::kUnit;
      if (is_floor && i > 0 && IsFree(i - 1) &&
          (IsOrdinal(i - 1) || !DigitsOfOrdinal(words_[i - 1].text()).empty() ||
           IsFloorName(words_[i - 1].text()) || (IsFreeNumber(i - 1) && Follows(u'.', i)))) {
        labels_[i - 1] = {part, DigitsOfOrdinal(words_[i - 1].text())};
      } else if ((IsFreeNumber(i + 1) || IsLetter(i + 1)) && !StartsLine(i + 1) &&
                 !IsHouseBeforeRoad(i + 1)) {
        labels_[i + 1].part = part;
        for (size_t j = i + 2; IsFree(j) && words_[j].has(Word::kJoined); ++j)
          labels_[j].part = part;
      } else {
        continue;
      }
      labels_[i] = {Part::kNoise, word};
    }
  }

  // The 58 of "Garden Flat 58 Garland Road", where no other number could be the house.
  bool IsHouseBeforeRoad(size_t i) const {
    if (!words_[i].is_number() || !IsFreeName(i + 1) || StartsLine(i + 1)) return false;
    const auto is_number = [&](size_t j) {
      return j != i && IsFreeNumber(j) && !Postcode::At(value_, j) && !words_[j].has(Word::kCode);
    };
    for (size_t j = 0; j < words_.size(); ++j) {
      if (is_number(j) || (j < i && IsFreeNumber(j))) return false;
    }
    return FindRoadType(i + 2) > 0;
  }

  // A type follows a name, or a number that is a name: 62 6th Street.
  size_t FindRoadType(size_t from) const {
    size_t found = 0;
    for (size_t i = std::max<size_t>(from, 1); i < words_.size(); ++i) {
      const bool follows_name =
          IsFreeName(i - 1) ||
          (IsFreeNumber(i - 1) && (IsOrdinal(i - 1) || IsFreeNumber(i - 2) ||
                                   (IsFreeName(i - 2) && !DirectionOf(words_[i - 2]).empty())));
      const Text type = IsFreeName(i) && follows_name ? RoadTypeOf(words_[i].hash) : Text();
      if (type.empty() || StartsLine(i)) continue;
      if (IsSureRoadType(type)) return i;
      const size_t begin = NameBegin(i);
      const bool is_numbered = IsFreeNumber(begin - 1) && !Postcode::At(value_, begin - 1).words;
      if ((found == 0 || found + 1 == i) && (is_numbered || begin <= 1 || IsFreeNumber(i + 1)))
        found = i;
    }
    return found;
  }

  // Of the name that ends before word `end`.
  size_t NameBegin(size_t end) const {
    size_t begin = end;
    if (IsFreeNumber(end - 1)) --begin;
    while (begin > 0 && IsFreeName(begin - 1) && (begin == end || !StartsLine(begin))) --begin;
    return begin;
  }

  void LabelHouse(size_t i) {
    labels_[i].part = Part::kHouse;
    const bool is_fraction = IsFreeNumber(i + 1) && words_[i + 1].text() == u"1-2";
    const bool is_letter =
        IsLetter(i + 1) && (StartsLine(i + 2) || DirectionOf(words_[i + 1]).empty());
    if ((is_fraction || is_letter) && !StartsLine(i + 1)) labels_[i + 1].part = Part::kHouseLetter;
  }

  // Labels the words `begin` to `end` as a road's name, and finds the house before it or at
  // `after`. Gives the word after them all.
  size_t LabelName(size_t begin, size_t end, size_t after) {
    constexpr size_t kLongestName = 2;
    size_t house = begin - 1;
    if (IsFreeNumber(house) && words_[house].text() == u"1-2" && IsFreeNumber(house - 1)) --house;
    if (IsFreeNumber(house)) {
      const Label first = labels_[begin];
      LabelHouse(house);
      if (end == begin + 1) labels_[begin] = first;  // The K of 2001 K Street.
      if (!IsFree(begin)) ++begin;
    } else if (IsFreeNumber(after) && !Postcode::At(value_, after)) {
      LabelHouse(after++);
    } else if (begin == 0 && end > 1 && words_[0].text() == u"one") {  // One Garland Plaza
      labels_[begin++] = {Part::kHouse, u"1"};
    } else if (end > begin + kLongestName) {  // What comes before may be the name of a building.
      for (begin = end - kLongestName; words_[begin].has(Word::kJoined);) --begin;
    }
    if (end > begin + 1 && !DirectionOf(words_[begin]).empty()) {
      labels_[begin] = {Part::kDirection, DirectionOf(words_[begin])};
      ++begin;
    }
    for (size_t i = begin; i < end; ++i) labels_[i].part = Part::kRoad;
    if (end == begin + 1 || end == begin + 2) {
      std::u16string name(words_[begin].text());
      if (end == begin + 2) name += words_[begin + 1].text();
      if (const Text digits = DigitsOfOrdinal(name); !digits.empty())
        labels_[begin] = {Part::kRoad, digits, end - begin};
    }
    return after;
  }

  // Gives the word after the road and its house, or 0 if there is no road.
  size_t LabelRoad() {
    for (size_t i = 0; i + 1 < words_.size(); ++i) {
      const Text text = words_[i].text();
      if (!words_[i + 1].is_number() || (text != u"box" && text != u"pobox" && text != u"postfach"))
        continue;
      for (size_t j = i;
           j > 0 && i - j < 2 && words_[j - 1].spelling.length <= 2 && IsFreeName(j - 1); --j)
        labels_[j - 1].part = Part::kNoise;
      labels_[i] = {Part::kRoad, u"box"};
      labels_[i + 1].part = Part::kHouse;
      return i + 2;
    }
    for (size_t i = 0; i < words_.size(); ++i) {
      const bool may_be_one = IsFreeName(i) && (IsFreeNumber(i + 1) || !IsFreeNumber(0));
      const size_t type = may_be_one ? JoinedRoadType(words_[i].text()) : 0;
      if (type == 0 ||
          !(IsFreeNumber(i + 1) ||
            words_[i].text().substr(words_[i].spelling.length - type).starts_with(u"str")))
        continue;
      joined_type_ = i;
      return LabelName(NameBegin(i + 1), i + 1, i + 1);
    }
    if (const size_t type = FindRoadType(1)) {
      const size_t begin = NameBegin(type);
      labels_[type] = {Part::kRoadType, RoadTypeOf(words_[type].hash)};
      size_t after = type + 1;
      if (IsFreeName(after) && !StartsLine(after) && !DirectionOf(words_[after]).empty() &&
          (words_[after].spelling.length <= 2 || !IsFreeName(after + 1) || StartsLine(after + 1)) &&
          !Postcode::At(value_, after)) {
        labels_[after] = {Part::kDirection, DirectionOf(words_[after])};
        ++after;
      }
      return LabelName(begin, type, after);
    }
    return LabelRoadWithoutType();
  }

  // 12 Broadway, or Am Markt 5, as a line of its own.
  size_t LabelRoadWithoutType() {
    constexpr size_t kMostWords = 4;
    const size_t begin = IsFreeNumber(0) ? 1 : 0;
    size_t end = begin;
    while (IsFreeName(end) && (end == begin || !StartsLine(end))) ++end;
    const bool has_house =
        begin == 1 || (IsFreeNumber(end) && !StartsLine(end) && !Postcode::At(value_, end) &&
                       !words_[end].has(Word::kJoined));
    return has_house && end > begin && end <= begin + kMostWords ? LabelName(begin, end, end) : 0;
  }

  void LabelPlaces(size_t begin, Part of_names) {
    for (size_t i = begin; i < words_.size(); i += labels_[i].words) {
      if (!IsFree(i)) continue;
      if (Postcode found = postcode_ ? Postcode() : Postcode::At(value_, i)) {
        postcode_ = std::move(found);
        labels_[i] = {Part::kPostcode, postcode_.standard, postcode_.words};
      } else if (!words_[i].is_number()) {
        labels_[i].part = of_names;
      }
    }
  }

  // 3/14 Garland Road is flat 3 at number 14.
  bool HasFlatBeforeSlash(size_t i) const {
    const Extent extent = value_.ExtentOf(i);
    const Text typed = Text(value_.text().symbols).substr(extent.begin, extent.end - extent.begin);
    return i == 0 && std::ranges::count(typed, u'/') == 1 &&
           std::ranges::count(words_[i].text(), u'-') == 1;
  }

  void Write(size_t i) {
    const Label& label = labels_[i];
    const Text text = words_[i].text();
    const auto split = [&](size_t length, Part first, Text second, Part part) {
      const Extent extent = value_.ExtentOf(i);
      const auto cut = static_cast<uint32_t>(extent.end - (text.size() - length));
      out_.Add(text.substr(0, length), words_[i].spelling.script, {extent.begin, cut}, first);
      out_.Add(second, Script::kAlphabet, {cut, extent.end}, part);
    };
    if (i == joined_type_ && label.standard.empty()) {
      const size_t name = text.size() - JoinedRoadType(text);
      split(name, Part::kRoad, RoadTypeOf(HashOf(text.substr(name))), Part::kRoadType);
    } else if (label.part == Part::kHouse && words_[i].is_number() && text.size() > 1 &&
               !IsDigit(text.back()) && text.back() < u'\x80') {
      split(text.size() - 1, Part::kHouse, text.substr(text.size() - 1), Part::kHouseLetter);
    } else if (label.part == Part::kHouse && HasFlatBeforeSlash(i)) {
      const size_t dash = text.find(u'-');
      out_.Replace(i, 1, text.substr(0, dash), Part::kUnit);
      out_.Replace(i, 1, text.substr(dash + 1), Part::kHouse);
    } else if (label.standard.empty()) {
      out_.Copy(i, label.part);
    } else {
      out_.Replace(i, label.words, label.standard, label.part);
    }
  }

  Tokenizer& value_;
  std::span<const Word> words_;
  absl::InlinedVector<Label, 12> labels_;
  WordWriter& out_;
  Postcode postcode_;
  std::optional<size_t> joined_type_;
};

}  // namespace

void ReadLatinAddress(Tokenizer& value, Part role, WordWriter& out) {
  LatinAddressReader(value, out).Read(role);
}

}  // namespace akin
