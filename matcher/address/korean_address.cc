// Korean addresses: 서울특별시 강남구 테헤란로34길 12-3, 101동 202호 (역삼동), or 강남구 역삼1동 산
// 737-1.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "matcher/address/korean_places.h"
#include "matcher/address/readers.h"
#include "matcher/text/hangul.h"
#include "matcher/text/numbers.h"

namespace akin {
namespace {

using Text = std::u16string_view;

bool IsAmong(char16_t c, Text set) { return set.find(c) != Text::npos; }
bool EndsLikeRoad(Text name) {
  return name.ends_with(u'로') || name.ends_with(u'길') || name.ends_with(u"거리");
}

// The block, floor and flat after the number of a building, and whatever else follows it.
void ReadKoreanDetails(Tokenizer& value, size_t begin, WordWriter& out) {
  value.Split(begin);
  const std::span<const Word> words = value.words();
  std::u16string jamo;
  const auto add = [&](size_t i, size_t count, Text syllables, Part part) {
    jamo.clear();
    AppendDecomposed(syllables, jamo);
    out.Replace(i, count, jamo, part);
  };
  const auto text_of = [&](size_t i) {
    return i < words.size() ? ComposeHangul(words[i].text()) : u"";
  };
  for (size_t i = 0; i < words.size(); ++i) {
    const std::u16string text = text_of(i);
    const bool opens_brackets =
        words[i].has(Word::kBracketed) && (i == 0 || !words[i - 1].has(Word::kBracketed));
    if (words[i].is_number()) {
      const size_t dash = text.find(u'-');
      if (IsAmong(text.back(), u"동층f")) {
        add(i, 1, text.back() == u'f' ? text.substr(0, text.size() - 1) + u'층' : text,
            text.back() == u'동' ? Part::kBlock : Part::kFloor);
      } else if (text.size() == 5 && dash == Text::npos && IsDigit(text.back())) {
        out.Copy(i, Part::kPostcode);
      } else if (words[i].has(Word::kBracketed) || !IsDigit(text.back())) {
        const bool follows_reference =
            !out.value_words().empty() && out.value_words().back().part == Part::kReference;
        out.Copy(i, follows_reference && words[i].has(Word::kJoined) ? Part::kReference
                                                                     : Part::kBuilding);
      } else if (dash != Text::npos && text.size() > dash + 3) {  // 101-602
        add(i, 1, text.substr(0, dash) + u'동', Part::kBlock);
        add(i, 1, text.substr(dash + 1), Part::kUnit);
      } else {
        out.Copy(i, Part::kUnit);
      }
    } else if (text.size() == 1 && text_of(i + 1) == u"동") {
      add(i++, 2, text + u'동', Part::kBlock);
    } else if (text.size() == 2 && text[1] == u'동' && IsAmong(text[0], u"가나다라마바") &&
               !opens_brackets) {
      out.Copy(i, Part::kBlock);
    } else if (text.size() == 1 && text[0] < u'\x80' && i + 1 < words.size() &&
               words[i + 1].has(Word::kJoined) && IsDigit(text_of(i + 1).back())) {
      add(i, 2, text + text_of(i + 1), Part::kUnit);  // B102호
      ++i;
    } else if ((text == u"지하" || text == u"b") && text_of(i + 1).ends_with(u'층')) {
      add(i, 2, u'b' + text_of(i + 1), Part::kFloor);
      ++i;
    } else {
      const bool is_town =
          text.size() > 1 && (IsAmong(text.back(), u"동읍면리") || text_of(i + 1).ends_with(u'가'));
      out.Copy(i, opens_brackets && is_town ? Part::kReference : Part::kBuilding);
    }
  }
}

// Reads from the largest part to the smallest, in whole syllables.
class KoreanAddressReader {
 public:
  KoreanAddressReader(Tokenizer& value, WordWriter& out)
      : value_(value),
        out_(out),
        syllables_(ComposeHangul(value.text().symbols, &starts_)),
        text_(syllables_) {}

  void Read() {
    ReadPostcode();
    is_unspaced_ = IsDigit(At(LettersEnd(at_))) && LettersEnd(at_) > at_ + 4;
    ReadProvince();
    ReadDistricts();
    while (SkipSeparators() && !ReadHouse() && (ReadReference() || (!has_road_ && ReadName()))) {
    }
    if (SkipSeparators()) ReadKoreanDetails(value_, starts_[at_], out_);
  }

 private:
  // What a number after a name makes of that name: 물빛로 34번길, 수성동1가, 신림1동.
  struct Numbering {
    Text digits;
    Text ending;
    size_t begin = 0;
    size_t end = 0;
  };

  char16_t At(size_t i) const { return i < text_.size() ? text_[i] : u'\0'; }
  Text Between(size_t begin, size_t end) const { return text_.substr(begin, end - begin); }
  bool Sees(Text word, size_t i) const {
    return text_.substr(std::min(i, text_.size())).starts_with(word);
  }
  size_t AfterSpace(size_t i) const { return At(i) == u' ' ? i + 1 : i; }
  size_t DigitsEnd(size_t i) const {
    while (IsDigit(At(i))) ++i;
    return i;
  }
  // Also of digits that have dots between them: 4.19로, 금호2.3가동.
  size_t DottedDigitsEnd(size_t i) const {
    size_t end = DigitsEnd(i);
    while (end > i && IsAmong(At(end), u".·") && IsDigit(At(end + 1))) end = DigitsEnd(end + 1);
    return end;
  }
  size_t LettersEnd(size_t i) const {
    while (IsSyllable(At(i)) || (At(i) >= u'a' && At(i) <= u'z')) ++i;
    return i;
  }
  // Whether anything is left.
  bool SkipSeparators() {
    while (at_ < text_.size() && value_.text().scripts[starts_[at_]] == Script::kDelimiter &&
           !IsAmong(At(at_), u"(["))
      ++at_;
    return at_ < text_.size();
  }

  // Adds a word, which was typed from `begin` to `end`, and moves on to there.
  void Add(Text standard, size_t begin, size_t end, Part part) {
    const bool is_name = part != Part::kHouse && part != Part::kSideRoad && part != Part::kWard &&
                         part != Part::kChome && part != Part::kPostcode;
    jamo_.clear();
    AppendDecomposed(standard, jamo_);
    out_.Add(jamo_, is_name ? Script::kHangul : Script::kNumber, {starts_[begin], starts_[end]},
             part);
    at_ = end;
    has_road_ |= part == Part::kRoad;
    has_town_ |= part == Part::kTown || part == Part::kVillage;
  }

  void ReadPostcode() {
    size_t begin = 0;
    while (IsAmong(At(begin), u"([ )") || (At(begin) == u'우' && !IsSyllable(At(begin + 1))))
      ++begin;
    size_t end = DigitsEnd(begin);
    if (end == begin + 3 && At(end) == u'-') end = DigitsEnd(end + 1);
    if (end == begin + 5 || end == begin + 7) Add(Between(begin, end), begin, end, Part::kPostcode);
    SkipSeparators();
    if (Sees(u"대한민국 ", at_)) Add(u"대한민국", at_, at_ + 4, Part::kNoise);
  }

  // The longest name of a district at `begin`, and its length. A short name needs a space after it,
  // unless the address has none.
  std::pair<const KoreanPlaces::Place*, size_t> DistrictAt(size_t begin,
                                                           KoreanPlaces::Provinces within) const {
    constexpr size_t kShortestRoad = 2;
    const size_t run = LettersEnd(begin) - begin;
    for (size_t length = std::min(run, KoreanPlaces::kLongestName); length >= 2; --length) {
      const Text name = text_.substr(begin, length);
      if (run == length + 1) continue;
      const bool may_be_short = is_unspaced_ && run >= length + kShortestRoad;
      if (length < run && !may_be_short && !IsAmong(name.back(), u"시군구")) continue;
      const KoreanPlaces::Place* place = places_.District(name, within);
      if (place == nullptr) continue;
      const bool is_whole = length == run && !IsDigit(At(begin + run));
      if (is_whole || may_be_short || length == place->official.size()) return {place, length};
    }
    return {};
  }

  void ReadProvince() {
    SkipSeparators();
    const size_t run = LettersEnd(at_) - at_;
    for (size_t length = std::min(run, KoreanPlaces::kLongestName); length >= 2; --length) {
      const KoreanPlaces::Place* place = places_.Province(text_.substr(at_, length));
      if (place == nullptr) continue;
      // 부산진구 is a district, and 세종대로 a road.
      if (length < run && length == 2 &&
          DistrictAt(at_ + length, place->provinces).first == nullptr) {
        const Text rest = text_.substr(at_ + length, run - length);
        if (DistrictAt(at_, KoreanPlaces::kAnywhere).first != nullptr || rest.size() <= 3) return;
      }
      within_ = place->provinces;
      return Add(place->official, at_, at_ + length, Part::kProvince);
    }
  }

  // A large city has districts of its own: 수원시 팔달구.
  void ReadDistricts() {
    for (bool is_first = true; SkipSeparators(); is_first = false) {
      const auto [place, length] = DistrictAt(at_, within_);
      if (place == nullptr ||
          (!is_first && (!place->official.ends_with(u'구') || (place->provinces & within_) == 0)))
        return;
      // In a city, a short name with a road after it is the start of that road: 수원시팔달로.
      if (!is_first && length < place->official.size() && IsSyllable(At(at_ + length))) return;
      Add(place->official, at_, at_ + length, Part::kDistrict);
      if (!is_first || !place->official.ends_with(u'시')) return;
    }
  }

  // A town in brackets before the number: 강남구 (역삼동) 테헤란로 152.
  bool ReadReference() {
    const size_t end = LettersEnd(at_ + 1);
    if (At(at_) != u'(' || end == at_ + 1 || At(end) != u')') return false;
    Add(Between(at_ + 1, end), at_ + 1, end, Part::kReference);
    return true;
  }

  std::optional<Numbering> NumberingAt(size_t at) const {
    const size_t begin = AfterSpace(at);
    const size_t digits = DottedDigitsEnd(begin);
    if (digits == begin) return std::nullopt;
    // 34번길 and 34길 are one road.
    size_t ending = AfterSpace(digits);
    const bool is_numbered = At(ending) == u'번' && !Sees(u"번지", ending);
    if (is_numbered) ending = AfterSpace(ending + 1);
    const auto found = [&](size_t length) {
      return Numbering{Between(begin, digits), text_.substr(ending, length), begin,
                       ending + length};
    };
    const bool is_spaced = ending > digits && !is_numbered;
    if (At(ending) == u'길' && !(is_spaced && IsSyllable(At(ending + 1)))) return found(1);
    if (is_spaced) return std::nullopt;
    if (At(ending + 1) == u'길' &&
        (is_numbered || IsAmong(At(ending), u"가나다라마바사아자차카타파하안")))
      return found(2);
    if (is_numbered && At(ending + 2) == u'길' && LettersEnd(ending) > ending + 2) return found(3);
    if (At(ending) == u'로' && (!IsSyllable(At(ending + 1)) || Sees(u"지하", ending + 1)))
      return found(1);
    const bool is_small = DigitsEnd(begin) - begin <= 2;
    return is_small && !is_numbered && IsAmong(At(ending), u"가동리") ? std::optional(found(1))
                                                                      : std::nullopt;
  }

  // A name may have digits in it: 2순환로, 성서4차첨단로.
  size_t NameEnd() const {
    size_t end = LettersEnd(DottedDigitsEnd(at_));
    if (end == DottedDigitsEnd(at_)) return at_;
    if (IsDigit(At(end)) && !IsAmong(At(end - 1), u"로길동리") && !NumberingAt(end)) {
      const size_t further = LettersEnd(DottedDigitsEnd(end));
      if (EndsLikeRoad(Between(end, further))) end = further;
    }
    if (NumberingAt(end) || !IsDigit(At(AfterSpace(end)))) return end;
    // What belongs to the number may be run on: 물빛로지하12, 솔내리산12.
    const Text name = Between(at_, end);
    if (name.ends_with(u"로지하") || name.ends_with(u"길지하")) return end - 2;
    return name.size() > 3 && name.back() == u'산' && IsAmong(name[name.size() - 2], u"동리가")
               ? end - 1
               : end;
  }

  bool ReadName() {
    constexpr size_t kLongestBareName = 4;
    const size_t begin = at_;
    size_t end = NameEnd();
    if (end == begin) return false;
    std::u16string name(Between(begin, end));
    // 물빛 로 12
    if (At(end) == u' ' && IsAmong(At(end + 1), u"로길") && !IsSyllable(At(end + 2))) {
      name += At(end + 1);
      end += 2;
    }
    std::optional<Numbering> numbering = NumberingAt(end);
    if (numbering && EndsLikeRoad(numbering->ending)) {
      Add(name, begin, end, Part::kRoad);
      for (; numbering && EndsLikeRoad(numbering->ending); numbering = NumberingAt(at_))
        AddNumbering(*numbering, Part::kSideRoad);
    } else if (numbering && (numbering->begin == end || numbering->ending == u"가" ||
                             !IsAmong(name.back(), u"동로길리읍면"))) {
      ReadNumberedTown(std::move(name), begin, end, *numbering);
    } else if (EndsLikeRoad(name) && IsLongEnoughForRoad(name, end)) {
      Add(name, begin, end, Part::kRoad);
    } else if (IsAmong(name.back(), u"시군구") && name.size() > 1 && !has_town_) {
      Add(name, begin, end, Part::kDistrict);
    } else if (IsAmong(name.back(), u"읍면동") && name.size() > 1) {
      ReadTown(name, begin, end);
    } else if (name.back() == u'리' || name.size() <= kLongestBareName || !has_town_) {
      Add(name, begin, end, name.back() == u'리' || has_town_ ? Part::kVillage : Part::kTown);
    } else {
      return false;
    }
    return true;
  }

  // 미로 is short for the town 미로면, and 삼거리 is a village.
  bool IsLongEnoughForRoad(Text name, size_t end) const {
    if (name.ends_with(u"거리")) return name.size() > 3 || !has_town_;
    return name.size() > 2 || IsDigit(At(AfterSpace(end))) || Sees(u"지하", AfterSpace(end));
  }

  void AddNumbering(const Numbering& numbering, Part part) {
    std::u16string standard(numbering.digits);
    standard += numbering.ending;
    Add(standard, numbering.begin, numbering.end, part);
  }

  // 신림1동 and 신림제1동 are wards of 신림동, and 성수1가 is short for 성수동1가.
  void ReadNumberedTown(std::u16string name, size_t begin, size_t end, Numbering numbering) {
    const bool is_village = numbering.ending == u"리";
    if (name.size() > 2 && name.back() == u'제') name.pop_back();
    const bool is_whole = name.back() == (is_village ? u'리' : u'동') && name.size() > 2;
    const bool is_stem_of_ga =
        numbering.ending == u"가" && (name.back() == u'로' || name.back() == u'동');
    if (!is_whole && !is_stem_of_ga) name += is_village ? u'리' : u'동';
    Add(name, begin, end, is_village ? Part::kVillage : Part::kTown);
    if (numbering.ending == u"가") {
      if (At(numbering.end) == u'동') ++numbering.end;
      AddNumbering(numbering, Part::kChome);
      const std::optional<Numbering> ward = NumberingAt(at_);
      if (!ward || ward->begin != at_ || ward->ending != u"동") return;
      numbering = *ward;
    }
    AddNumbering(numbering, Part::kWard);
  }

  // A ward may be numbered in Hangul, as in 일도이동. 방배본동 is the first ward of 방배동.
  void ReadTown(Text name, size_t begin, size_t end) {
    const size_t number = name.size() >= 4 && name.back() == u'동'
                              ? Text(u"본일이삼").find(name[name.size() - 2])
                              : Text::npos;
    if (number == Text::npos) return Add(name, begin, end, Part::kTown);
    Add(std::u16string(name.substr(0, name.size() - 2)) + u'동', begin, end - 2, Part::kTown);
    Add(std::u16string{static_cast<char16_t>(u'0' + number), u'동'}, end - 2, end, Part::kWard);
  }

  // Where the second part of a number starts, after a first that ends at `end`: 12-3, 12의3,
  // and for a lot 12번지 3호. 0 if there is none.
  size_t SubNumberAt(size_t end) const {
    constexpr size_t kLongest = 3;
    const size_t mark = AfterSpace(end);
    size_t begin = 0;
    if (IsAmong(At(mark), u"-‐–—―−의")) {
      begin = AfterSpace(mark + 1);
    } else if (!has_road_ && Sees(u"번지", mark)) {
      begin = AfterSpace(mark + 2);
      const size_t last = DigitsEnd(begin);
      if (last > begin + kLongest || (IsSyllable(At(last)) && At(last) != u'호')) return 0;
    }
    return begin > 0 && IsDigit(At(begin)) && At(DigitsEnd(begin)) != u'층' ? begin : 0;
  }

  // The number of a building or of a lot.
  bool ReadHouse() {
    constexpr size_t kDigitsOfBlock = 3;
    std::u16string number;
    for (const Text mark : {u"산", u"지하"}) {
      if (Sees(mark, at_)) number = mark;
    }
    const auto digits_end = [&](size_t begin) {
      const size_t end = DigitsEnd(begin);
      // With no spaces, the block's number runs on: 물빛로36101동.
      return At(end) == u'동' && end > begin + kDigitsOfBlock ? end - kDigitsOfBlock : end;
    };
    const auto append = [&](size_t begin, size_t end) {
      while (begin + 1 < end && At(begin) == u'0') ++begin;
      number += Between(begin, end);
    };
    const size_t begin = AfterSpace(at_ + number.size());
    size_t end = digits_end(begin);
    const size_t after = DottedDigitsEnd(begin);
    const Text next = Between(after, LettersEnd(after));
    const bool is_detail = At(end) == u'층' || (At(end) == u'동' && !IsSyllable(At(end + 1)));
    if (end == begin || is_detail || (!has_road_ && EndsLikeRoad(next))) return false;
    append(begin, end);
    if (const size_t sub = SubNumberAt(end)) {
      end = digits_end(sub);
      if (Between(sub, end).find_first_not_of(u'0') != Text::npos) {
        number += u'-';
        append(sub, end);
      }
    }
    if (Sees(u"번지", AfterSpace(end))) {
      end = AfterSpace(end) + 2;
    } else if (IsAmong(At(end), u"호번") && !IsSyllable(At(end + 1))) {
      ++end;
    }
    Add(number, at_, end, Part::kHouse);
    return true;
  }

  const KoreanPlaces& places_ = KoreanPlaces::Get();
  Tokenizer& value_;
  WordWriter& out_;
  // For each syllable, where it starts in the tokenizer's text.
  std::vector<uint32_t> starts_;
  std::u16string syllables_;
  Text text_;
  std::u16string jamo_;

  size_t at_ = 0;
  KoreanPlaces::Provinces within_ = KoreanPlaces::kAnywhere;
  // Nothing but letters comes before its first number.
  bool is_unspaced_ = false;
  bool has_town_ = false;
  bool has_road_ = false;
};

}  // namespace

void ReadKoreanAddress(Tokenizer& value, WordWriter& out) {
  KoreanAddressReader(value, out).Read();
}

}  // namespace akin
