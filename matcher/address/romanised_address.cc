// Korean addresses in Latin letters: 12-3 Teheran-ro 34-gil, Gangnam-gu, Seoul.

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "matcher/address/korean_places.h"
#include "matcher/address/readers.h"
#include "matcher/text/hangul.h"

namespace akin {
namespace {

struct RomanisedEnding {
  std::u16string_view latin;
  std::u16string_view hangul;
  Part part = Part::kNone;
};

const RomanisedEnding* EndingOf(const Word& word) {
  static constexpr auto kEndings = std::to_array<RomanisedEnding>({
      {u"do", u"도", Part::kProvince},
      {u"si", u"시", Part::kDistrict},
      {u"gun", u"군", Part::kDistrict},
      {u"gu", u"구", Part::kDistrict},
      {u"eup", u"읍", Part::kTown},
      {u"myeon", u"면", Part::kTown},
      {u"dong", u"동", Part::kTown},
      {u"ri", u"리", Part::kVillage},
      {u"ro", u"로", Part::kRoad},
      {u"daero", u"대로", Part::kRoad},
      {u"gil", u"길", Part::kRoad},
      {u"geori", u"거리", Part::kRoad},
      // These stand only between a side road's number and its "gil".
      {u"beon", u""},
      {u"beongil", u"길", Part::kRoad},
      {u"ga", u"가"},
      {u"na", u"나"},
      {u"da", u"다"},
      {u"ra", u"라"},
      {u"ma", u"마"},
      {u"ba", u"바"},
      {u"an", u"안"},
      {u"beonan", u"안"},
      {u"beonga", u"가"},
      {u"gagil", u"가길", Part::kRoad},
  });
  const auto* found = std::ranges::find(kEndings, word.text(), &RomanisedEnding::latin);
  return found == kEndings.end() ? nullptr : found;
}

// Provinces, districts and side roads are written in Hangul, as the rows have them. The names of
// roads and towns stay in Latin letters, and are compared by sound.
class RomanisedAddressReader {
 public:
  RomanisedAddressReader(Tokenizer& value, WordWriter& out)
      : value_(value), words_(value.words()), out_(out) {}

  void Read() {
    while (at_ < words_.size()) words_[at_].is_number() ? ReadNumber() : ReadName();
  }

 private:
  const RomanisedEnding* EndingAt(size_t i) const {
    return i < words_.size() ? EndingOf(words_[i]) : nullptr;
  }

  void Add(std::u16string_view standard, size_t end, Part part) {
    std::u16string jamo;
    AppendDecomposed(standard, jamo);
    const bool is_name = part != Part::kSideRoad && part != Part::kChome && part != Part::kWard;
    const Script script = !is_name                      ? Script::kNumber
                          : IsSyllable(standard.back()) ? Script::kHangul
                                                        : Script::kAlphabet;
    out_.Add(jamo, script, {value_.ExtentOf(at_).begin, value_.ExtentOf(end - 1).end}, part);
    at_ = end;
  }

  // The Hangul of what follows a number, as "beon-gil" does, and the word after it.
  std::pair<std::u16string, size_t> EndingsFrom(size_t i) const {
    std::u16string hangul;
    for (; EndingAt(i) != nullptr && words_[i].has(Word::kJoined); ++i)
      hangul += EndingAt(i)->hangul;
    return {hangul, i};
  }

  void ReadNumber() {
    const auto [ending, end] = EndingsFrom(at_ + 1);
    const std::u16string_view digits = words_[at_].text();
    if (!ending.empty()) {
      const bool is_road = ending.ends_with(u'길') || ending.ends_with(u'로');
      return Add(std::u16string(digits) + ending, end,
                 is_road           ? Part::kSideRoad
                 : ending == u"가" ? Part::kChome
                                   : Part::kWard);
    }
    const bool before_name = at_ + 1 < words_.size() && !words_[at_ + 1].is_number();
    if (before_name && words_[at_ + 1].has(Word::kJoined)) return ReadName();  // 2sunhwan-ro
    const bool is_postcode = digits.size() == 5 && digits.find(u'-') == std::u16string_view::npos;
    const bool is_house = !is_postcode && before_name && !std::exchange(has_house_, true);
    out_.Copy(at_++, is_postcode ? Part::kPostcode : is_house ? Part::kHouse : Part::kUnit);
  }

  void ReadName() {
    const KoreanPlaces& places = KoreanPlaces::Get();
    std::u16string name(words_[at_].text());
    size_t end = at_ + 1;
    const auto starts_numbering = [&](size_t i) {
      return i < words_.size() && words_[i].is_number() && !EndingsFrom(i + 1).first.empty();
    };
    for (; end < words_.size() && words_[end].has(Word::kJoined) && !starts_numbering(end); ++end)
      name += words_[end].text();
    const RomanisedEnding* ending = end > at_ + 1 ? EndingAt(end - 1) : nullptr;

    if (const KoreanPlaces::Place* district = places.District(name))
      return Add(district->official, end, Part::kDistrict);
    const KoreanPlaces::Place* province = places.Province(name);
    if (province == nullptr && ending != nullptr && ending->part <= Part::kDistrict)
      province = places.Province(words_[at_].text());
    if (province != nullptr) return Add(province->official, end, Part::kProvince);
    if ((name == u"jiha" || name == u"san") && end < words_.size() && words_[end].is_number() &&
        !starts_numbering(end)) {
      std::u16string number;
      AppendDecomposed(name == u"san" ? u"산" : u"지하", number);
      out_.Add(number.append(words_[end].text()), Script::kNumber,
               {value_.ExtentOf(at_).begin, value_.ExtentOf(end).end}, Part::kHouse);
      has_house_ = true;
      at_ = end + 1;
      return;
    }
    if (ending != nullptr && ending->part != Part::kNone) return Add(name, end, ending->part);
    if (starts_numbering(end)) {
      const char16_t last = EndingsFrom(end + 1).first.back();
      return last == u'길' || last == u'로' ? Add(name, end, Part::kRoad)
                                            : Add(name + u"dong", end, Part::kTown);
    }
    const bool is_country =
        name == u"korea" || name == u"south" || name == u"republic" || name == u"of";
    Add(name, end, is_country ? Part::kNoise : Part::kBuilding);
  }

  Tokenizer& value_;
  std::span<const Word> words_;
  WordWriter& out_;
  size_t at_ = 0;
  bool has_house_ = false;
};

}  // namespace

bool ReadRomanisedAddress(Tokenizer& value, WordWriter& out) {
  const auto is_ending = [](const Word& word) {
    const RomanisedEnding* ending = word.has(Word::kJoined) ? EndingOf(word) : nullptr;
    return ending != nullptr && ending->part >= Part::kDistrict;
  };
  if (std::ranges::none_of(value.words(), is_ending)) return false;
  RomanisedAddressReader(value, out).Read();
  return true;
}

}  // namespace akin
