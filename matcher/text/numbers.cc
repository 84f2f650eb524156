#include "matcher/text/numbers.h"

#include <algorithm>
#include <array>
#include <initializer_list>

namespace akin {
namespace {

using Text = std::u16string_view;

// Hangul is decomposed here, as it is in the text.
constexpr char16_t kFirstJamo = 0x1100;
constexpr Text kMountainLot = u"\u1109\u1161\u11AB";          // 산
constexpr Text kLotUnit = u"\u1107\u1165\u11AB\u110C\u1175";  // 번지
constexpr Text kNumbered = u"\u1107\u1165\u11AB";             // 번
constexpr Text kSubLotUnit = u"\u1112\u1169";                 // 호
constexpr Text kSubLotLink = u"\u110B\u1174";                 // 의
constexpr Text kStreet = u"\u1100\u1175\u11AF";               // 길
constexpr Text kFloor = u"\u110E\u1173\u11BC";                // 층
constexpr Text kBlock = u"\u1103\u1169\u11BC";                // 동
// These say what a number is of, and stay with it: the 9th floor is not house 9.
constexpr std::array<Text, 7> kCounters = {
    kStreet,         kFloor,
    u"\u1105\u1169",  // 로
    kBlock,
    u"\u1100\u1161",  // 가
    u"\u1105\u1175",  // 리
    u"\u110E\u1161",  // 차
};
constexpr Text kPartSeparators = u"-/:‐–—―−ーノの";
constexpr Text kHanDigits = u"〇一二三四五六七八九";
constexpr Text kHanPowers = u"十百千";
// Han numerals are also the stuff of names (千葉, 八王子), so they count only before one of these.
constexpr Text kHanCounters = u"丁条條番号號線区區段楼樓層层階巷弄期回年月日";
// A longer number after a lot's is a flat's, not the lot's second part.
constexpr size_t kLongestSubLot = 3;

bool Has(Text set, char16_t c) { return set.find(c) != Text::npos; }

void AppendValue(int value, std::u16string& out) {
  for (const char digit : std::to_string(value)) out.push_back(digit);
}

class Reader {
 public:
  Reader(const NormalText& text, size_t begin, std::u16string& out)
      : text_(text),
        at_(begin),
        out_(out),
        full_(out.size() + kMaxWordLength - 2),
        follows_hangul_(Is(Script::kHangul, begin - (Symbol(begin - 1) == u' ' ? 2 : 1))) {}

  size_t at() const { return at_; }

  bool Read() {
    switch (text_.scripts[at_]) {
      case Script::kNumber:
        return ReadArabic();
      case Script::kHangul:
        return ReadMountainLot();
      case Script::kHan:
        return ReadHan();
      default:
        return ReadRoman();
    }
  }

 private:
  char16_t Symbol(size_t at) const { return at < text_.size() ? text_.symbols[at] : u'\0'; }
  bool Is(Script script, size_t at) const {
    return at < text_.size() && text_.scripts[at] == script;
  }
  size_t AfterSpace(size_t at) const { return Symbol(at) == u' ' ? at + 1 : at; }

  size_t End(Script script, size_t at) const {
    while (Is(script, at)) ++at;
    return at;
  }

  bool Sees(Text word, size_t at) const {
    return Text(text_.symbols).substr(at).starts_with(word) &&
           IsBoundary(text_.symbols, at + word.size());
  }

  bool Skip(std::initializer_list<Text> words) {
    const auto* found = std::ranges::find_if(words, [&](Text word) { return Sees(word, at_); });
    if (found == words.end()) return false;
    at_ += found->size();
    return true;
  }

  void CopyDigits() {
    while (Is(Script::kNumber, at_) && out_.size() < full_) out_.push_back(Symbol(at_++));
  }

  // Takes the digits at `at` as a further part.
  bool CopyPart(char16_t separator, size_t at) {
    if (!Is(Script::kNumber, at) || out_.size() >= full_) return false;
    out_.push_back(separator);
    at_ = at;
    CopyDigits();
    return true;
  }

  // Not the comma of "152,301호", which parts a house from its flat.
  bool SeesThousands() const {
    return Symbol(at_) == u',' && End(Script::kNumber, at_ + 1) == at_ + 4 &&
           !Is(Script::kHangul, at_ + 4);
  }

  bool ReadArabic() {
    const size_t begin = at_;
    const size_t written = out_.size();
    CopyDigits();
    for (const bool grouped = at_ - begin <= 3;
         grouped && SeesThousands() && out_.size() + 3 < full_;) {
      ++at_;
      CopyDigits();
    }
    size_t parts = 1;
    while (at_ < text_.size() && ReadFurtherPart()) ++parts;
    // With three parts, a point is no decimal point: 1980.03.04.
    if (parts > 2)
      std::replace(out_.begin() + static_cast<ptrdiff_t>(written), out_.end(), u'.', u'-');
    if (Is(Script::kAlphabet, at_)) {
      ReadSuffix();
    } else if (Symbol(AfterSpace(at_)) >= kFirstJamo && !ReadCounter()) {
      ReadUnit();
    }
    return true;
  }

  bool ReadFurtherPart() {
    if (Symbol(at_) == u'.') return CopyPart(u'.', at_ + 1);
    if (Sees(kSubLotLink, at_)) return CopyPart(u'-', AfterSpace(at_ + kSubLotLink.size()));
    // In Korean, "12 - 3" is a lot. Elsewhere a spaced dash parts two things.
    if (follows_hangul_ && Symbol(AfterSpace(at_)) == u'-')
      return CopyPart(u'-', AfterSpace(AfterSpace(at_) + 1));
    return Has(kPartSeparators, Symbol(at_)) && CopyPart(u'-', at_ + 1);
  }

  void ReadSuffix() {
    const size_t letters = End(Script::kAlphabet, at_) - at_;
    if (letters == 2) Skip({u"st", u"nd", u"rd", u"th", u"ST", u"ND", u"RD", u"TH"});
    const bool is_letter = (Symbol(at_) | 0x20) >= u'a' && (Symbol(at_) | 0x20) <= u'z';
    if (letters == 1 && is_letter && !Is(Script::kNumber, at_ + 1)) out_.push_back(Symbol(at_++));
  }

  bool ReadCounter() {
    constexpr size_t kLongestStreetKind = 9;  // 번길, 가길, 번안길.
    const size_t begin = AfterSpace(at_);
    Text word = Text(text_.symbols).substr(begin, End(Script::kHangul, begin) - begin);
    if (begin == at_ && Sees(kFloor, at_)) word = kFloor;
    const bool is_street = word.size() <= kLongestStreetKind && word.ends_with(kStreet) &&
                           (begin == at_ || word.starts_with(kNumbered));
    if (!is_street && std::ranges::count(kCounters, word) == 0) return false;
    if (out_.size() + word.size() > full_) return false;
    out_.append(word);
    at_ = begin + word.size();
    return true;
  }

  void ReadUnit() {
    if (Sees(kLotUnit, AfterSpace(at_))) at_ = AfterSpace(at_);
    if (Skip({kLotUnit, u"番地", u"番"})) {
      const size_t begin = AfterSpace(at_);
      const size_t end = End(Script::kNumber, begin);
      const bool has_unit = Sees(kSubLotUnit, end) || Sees(u"号", end);
      const bool ends_there = end == text_.size() || Is(Script::kDelimiter, end);
      if (end - begin > kLongestSubLot || !(has_unit || ends_there)) return;
      if (!CopyPart(u'-', begin)) return;
    }
    // Not the 호 of 2호선.
    if (Sees(kSubLotUnit, at_) && Is(Script::kHangul, at_ + kSubLotUnit.size())) return;
    Skip({kSubLotUnit, u"号", u"號", u"丁目"});
  }

  bool ReadMountainLot() {
    if (!Sees(kMountainLot, at_)) return false;
    const size_t digits = AfterSpace(at_ + kMountainLot.size());
    if (!Is(Script::kNumber, digits)) return false;
    out_.append(kMountainLot);
    at_ = digits;
    return ReadArabic();
  }

  bool ReadHan() {
    constexpr std::array kPowers = {10, 100, 1000};
    constexpr size_t kLongest = 7;
    const size_t begin = at_;
    int total = 0;
    int digits = 0;
    for (; at_ < begin + kLongest; ++at_) {
      if (const size_t digit = kHanDigits.find(Symbol(at_)); digit != Text::npos) {
        digits = digits * 10 + static_cast<int>(digit);
      } else if (const size_t power = kHanPowers.find(Symbol(at_)); power != Text::npos) {
        total += std::max(digits, 1) * kPowers[power];
        digits = 0;
      } else {
        break;
      }
    }
    const bool is_ordinal = begin > 0 && Symbol(begin - 1) == u'第';
    if (at_ == begin || !(is_ordinal || Has(kHanCounters, Symbol(at_)))) return false;
    AppendValue(total + digits, out_);
    ReadUnit();
    return true;
  }

  // II to XXXIX. A single letter is more often an initial.
  bool ReadRoman() {
    static constexpr std::array<Text, 10> kOnes = {u"",  u"i",  u"ii",  u"iii",  u"iv",
                                                   u"v", u"vi", u"vii", u"viii", u"ix"};
    if (!Has(u"ivx", Symbol(at_)) || !Has(u"ivx", Symbol(at_ + 1))) return false;
    const size_t end = End(Script::kAlphabet, at_);
    const Text word = Text(text_.symbols).substr(at_, end - at_);
    const size_t tens = std::min(word.find_first_not_of(u'x'), word.size());
    const auto* ones = std::ranges::find(kOnes, word.substr(tens));
    const bool in_code = Is(Script::kNumber, end) || (at_ > 0 && Is(Script::kNumber, at_ - 1));
    if (tens > 3 || ones == kOnes.end() || in_code) return false;
    AppendValue(static_cast<int>(tens * 10 + (ones - kOnes.begin())), out_);
    at_ = end;
    return true;
  }

  const NormalText& text_;
  size_t at_;
  std::u16string& out_;
  size_t full_;
  bool follows_hangul_;
};

}  // namespace

size_t ReadNumber(const NormalText& text, size_t begin, std::u16string& out) {
  Reader reader(text, begin, out);
  return reader.Read() ? reader.at() : begin;
}

std::u16string_view CounterOf(std::u16string_view number) {
  size_t end = number.size();
  while (end > 0 && number[end - 1] > u'z' && !IsDigit(number[end - 1])) --end;
  return number.substr(end);
}

bool IsFloorOrBlock(std::u16string_view number) {
  return CounterOf(number) == kFloor || CounterOf(number) == kBlock;
}

std::optional<double> AmountOf(std::u16string_view number) {
  double digits = 0;
  double scale = 0;
  for (const char16_t c : number) {
    if (c == u'.' && scale == 0) {
      scale = 1;
    } else if (c >= u'0' && c <= u'9') {
      digits = digits * 10 + (c - u'0');
      scale *= 10;
    } else {
      return std::nullopt;
    }
  }
  return digits / std::max(scale, 1.0);
}

}  // namespace akin
