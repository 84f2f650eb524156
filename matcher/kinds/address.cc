// Postal addresses: what each difference between two of them means. matcher/address/ reads them.
#include <algorithm>
#include <array>
#include <optional>

#include "matcher/address/readers.h"
#include "matcher/kinds/identifier.h"
#include "matcher/kinds/kind.h"
#include "matcher/text/hangul.h"
#include "matcher/text/lexicon.h"

namespace akin {
namespace {

// Compares two addresses from the largest part to the smallest.
class AddressJudge {
 public:
  AddressJudge(const ValuePair& values, Findings& findings)
      : values_(values),
        a_(values.a),
        b_(values.b),
        findings_(findings),
        first_finding_(findings.all.size()) {}

  void Judge() {
    postcode_ = values_.CompareFirst(Part::kPostcode);
    if (postcode_ && postcode_ != Agreement::kOneSided)
      findings_.Add(values_.About(Part::kPostcode, *postcode_));
    JudgeRoads();
    JudgeHouses();
    JudgePlaces();
    JudgeDetails();
    JudgeCompleteness();
    Conclude();
  }

 private:
  void Differ(Part part, Severity severity = Severity::kDecisive) {
    findings_.Add(values_.About(
        part, a_.Has(part) && b_.Has(part) ? Agreement::kDifferent : Agreement::kOneSided,
        severity));
  }

  void MakeOptional(Part part) {
    if (!b_.Has(part)) findings_.optional_in_a |= a_.WordsOf(part);
    if (!a_.Has(part)) findings_.optional_in_b |= b_.WordsOf(part);
  }

  // A slip that gives a name which the table has too may be no slip. Nor may Mill for Hill.
  void NoteSlips(Part part) {
    const WordRange range = a_.RangeOf(part);
    for (size_t i = range.begin; i < range.end; ++i) {
      if (a_.word(i).part != part || a_.cover(i).relation != Relation::kTypo) continue;
      const Word& other = b_.word(a_.cover(i).partner);
      const bool rhymes = other.spelling.script == Script::kAlphabet &&
                          other.text().substr(1) == a_.word(i).text().substr(1);
      const bool is_real = rhymes || (a_.word(i).known && other.known);
      const bool is_confirmed =
          postcode_ == Agreement::kSame || (part != Part::kRoad && same_road_);
      findings_.Add(
          values_.About(part, Agreement::kNear,
                        is_real && !is_confirmed ? Severity::kUnlessConfirmed : Severity::kNone));
      return;
    }
  }

  // In Korean, anything more or less in a road's name makes another road: 월드컵로, 월드컵북로.
  bool IsAnotherKoreanRoad() const {
    constexpr float kSameSound = 0.9F;
    const Word& x = a_.First(Part::kRoad);
    const Word& y = b_.First(Part::kRoad);
    if (x.spelling.script != Script::kHangul && y.spelling.script != Script::kHangul) return false;
    const Coverage& cover = a_.cover(a_.RangeOf(Part::kRoad).begin);
    if (cover.relation == Relation::kSound) return cover.trust < kSameSound;
    if (AddsKoreanTown(x, y) || AddsKoreanTown(y, x)) return false;
    return a_.HasUnlinked(Part::kRoad) || b_.HasUnlinked(Part::kRoad) ||
           cover.relation == Relation::kPrefix;
  }

  void JudgeRoads() {
    const std::optional<Agreement> road = values_.CompareWords(Part::kRoad);
    if (!road) return;
    if (road == Agreement::kOneSided) {
      // A lot's number is not that of a building. The road may also be there, and not read as one.
      const AlignedValue& with = a_.Has(Part::kRoad) ? a_ : b_;
      same_road_ = !with.HasUnlinked(Part::kRoad);
      if (!same_road_ && a_.Has(Part::kHouse) && b_.Has(Part::kHouse)) Differ(Part::kRoad);
      return;
    }
    const Word& x = a_.First(Part::kRoad);
    const bool other_number = x.is_number() &&
                              values_.CompareFirst(Part::kRoad) != Agreement::kSame &&
                              b_.First(Part::kRoad).is_number();
    if (road == Agreement::kDifferent || other_number ||
        (road == Agreement::kNear && IsAnotherKoreanRoad()))
      return Differ(Part::kRoad);
    NoteSlips(Part::kRoad);
    // Upper Sedge Road is not Sedge Road. Without a house before it, a name's start is not known.
    const bool has_extra_word = x.spelling.script == Script::kAlphabet &&
                                (a_.HasUnlinked(Part::kRoad) || b_.HasUnlinked(Part::kRoad));
    if (has_extra_word && postcode_ != Agreement::kSame && a_.Has(Part::kHouse) &&
        b_.Has(Part::kHouse))
      Differ(Part::kRoad, Severity::kUnlessConfirmed);
    same_road_ = true;
    const std::optional<Agreement> side = values_.CompareWords(Part::kSideRoad);
    if (side && side != Agreement::kSame) {
      same_road_ = false;
      Differ(Part::kSideRoad);
    }
    for (const Part part : {Part::kRoadType, Part::kDirection}) {
      if (values_.CompareWords(part) == Agreement::kDifferent) {
        Differ(part);
      }
    }
  }

  void JudgeHouses() {
    for (const Part part : {Part::kChome, Part::kLot, Part::kHouse}) {
      const std::optional<Agreement> number = values_.CompareFirst(part);
      if (!number || number == Agreement::kOneSided) continue;
      same_house_ = number == Agreement::kSame && part == Part::kHouse;
      if (number == Agreement::kSame) continue;
      const bool is_in_range =
          part == Part::kHouse && (IsEndOfRange(a_, b_) || IsEndOfRange(b_, a_));
      if (!is_in_range) return Differ(part);
      return Differ(part,
                    postcode_ == Agreement::kSame ? Severity::kNone : Severity::kUnlessConfirmed);
    }
    // The letter may be written as a flat's: 3A, and Flat A at number 3.
    if (same_house_ && (a_.HasUnlinked(Part::kHouseLetter) || b_.HasUnlinked(Part::kHouseLetter))) {
      same_house_ = false;
      findings_.Add({Part::kHouse, Agreement::kDifferent, Severity::kDecisive, WithLetter(a_),
                     WithLetter(b_)});
    }
  }

  // 68-72 High Street, or 68 72 High Street, takes in both numbers. In Korea, 12-3 is no range.
  static bool IsEndOfRange(const AlignedValue& one, const AlignedValue& range) {
    if (!range.Has(Part::kRoadType)) return false;
    const std::u16string_view number = one.First(Part::kHouse).text();
    const auto [first, last] = EndsOf(number);
    const size_t at = range.RangeOf(Part::kHouse).begin;
    auto [low, high] = EndsOf(range.word(at).text());
    if (at > range.range().begin && range.word(at - 1).part == Part::kNone &&
        range.word(at - 1).is_number())
      low = range.word(at - 1).text();
    return low != high && (first == low || last == high);
  }

  static std::pair<std::u16string_view, std::u16string_view> EndsOf(std::u16string_view range) {
    return {range.substr(0, range.find(u'-')), range.substr(range.rfind(u'-') + 1)};
  }

  static WordRange WithLetter(const AlignedValue& value) {
    return {value.RangeOf(Part::kHouse).begin,
            std::max(value.RangeOf(Part::kHouse).end, value.RangeOf(Part::kHouseLetter).end)};
  }

  void JudgePlaces() {
    const bool is_korean =
        a_.Has(Part::kDistrict) || b_.Has(Part::kDistrict) || b_.Has(Part::kProvince);
    for (const Part part :
         {Part::kProvince, Part::kDistrict, Part::kTown, Part::kWard, Part::kVillage}) {
      const std::optional<Agreement> place = values_.CompareWords(part);
      if (place == Agreement::kNear) NoteSlips(part);
      if (place == Agreement::kNear && (HasHanGap(a_, b_) || HasHanGap(b_, a_))) Differ(part);
      if (place != Agreement::kDifferent) continue;
      // A Korean road's name is unique in its district. Elsewhere, a town has many names and
      // suburbs.
      const bool is_settled =
          is_korean ? part >= Part::kTown && same_road_ : postcode_ == Agreement::kSame;
      Differ(part, is_settled         ? Severity::kNone
                   : SharesTownName() ? Severity::kUnlessConfirmed
                                      : Severity::kDecisive);
    }
    // Within one town, postcodes are often a little wrong. Two towns of one name lie far apart.
    if (!is_korean && postcode_ == Agreement::kDifferent &&
        (!a_.HasLinked(Part::kTown) ||
         a_.First(Part::kPostcode).text().front() != b_.First(Part::kPostcode).text().front())) {
      Differ(Part::kPostcode,
             a_.HasLinked(Part::kTown) ? Severity::kUnlessConfirmed : Severity::kDecisive);
    }
  }

  // Whether a character within a Japanese place name is not linked: the 東 of 中野区東中野. The
  // name of a county, which ends in 郡, may be left out.
  static bool HasHanGap(const AlignedValue& value, const AlignedValue& other) {
    const WordRange town = value.RangeOf(Part::kTown);
    bool has_begun = false;
    for (size_t i = town.begin + 1; i < town.end; ++i) {
      if (value.word(i).part != Part::kTown || value.word(i).spelling.script != Script::kHan)
        continue;
      const bool follows_gap =
          has_begun && value.word(i - 1).part == Part::kTown && value.cover(i - 1).open();
      if (value.IsLinked(i) && follows_gap && value.word(i - 1).text() != u"郡") return true;
      has_begun = has_begun || value.IsLinked(i - 1);
    }
    // 芝浦3丁目 and 芝3丁目.
    return has_begun && value.cover(town.end - 1).open() && other.Has(Part::kChome);
  }

  // Two towns of one state share only its code.
  bool SharesTownName() const {
    for (size_t i = a_.range().begin; i < a_.range().end; ++i) {
      const Word& word = a_.word(i);
      if (word.part == Part::kTown && word.spelling.script == Script::kAlphabet && a_.IsLinked(i) &&
          !Lexicon::Of<WordList::kRegions>().Has(word.hash) &&
          !Lexicon::Of<WordList::kAddressWords>().Has(word.hash)) {
        return true;
      }
    }
    return false;
  }

  void JudgeDetails() {
    for (const Part part : {Part::kBlock, Part::kFloor, Part::kUnit}) {
      const std::optional<Agreement> detail = values_.CompareWords(part);
      const bool is_other = detail == Agreement::kNear && !a_.IsExact(part) && !b_.IsExact(part) &&
                            values_.CompareFirst(part) != Agreement::kSame;
      if (detail == Agreement::kDifferent || is_other) Differ(part);
      if (detail == Agreement::kSame && part == Part::kUnit)
        findings_.Add(values_.About(part, *detail));
      if (detail == Agreement::kOneSided && part == Part::kUnit && b_.HasUnlinked(part))
        Differ(part, Severity::kNone);
      if (!b_.Has(part)) findings_.optional_in_a |= a_.WordsOf(part);
    }
    for (const Part part : {Part::kNoise, Part::kBuilding, Part::kReference, Part::kPostcode,
                            Part::kWard, Part::kProvince})
      MakeOptional(part);
    if (same_road_ && same_house_ && a_.HasLinked(Part::kDistrict)) {
      for (const Part part : {Part::kTown, Part::kVillage}) MakeOptional(part);
    }
  }

  // The input may say more than the row, which then names a whole town. It may not say less.
  void JudgeCompleteness() {
    constexpr std::array kSmallestFirst = {Part::kHouse, Part::kLot,     Part::kSideRoad,
                                           Part::kRoad,  Part::kChome,   Part::kVillage,
                                           Part::kTown,  Part::kDistrict};
    for (const Part part : kSmallestFirst) {
      if (b_.Has(part)) {
        // A house may go by its name.
        const bool is_named = postcode_ == Agreement::kSame && a_.HasLinked(Part::kNone);
        if (!a_.Has(part) && !b_.HasLinked(part))
          Differ(part, is_named ? Severity::kNone : Severity::kDecisive);
        smallest_ = part;
        return;
      }
      if (part >= Part::kChome) findings_.optional_in_a |= a_.WordsOf(part);
    }
  }

  void Conclude() {
    Severity worst = Severity::kNone;
    bool is_near = false;
    for (size_t i = first_finding_; i < findings_.all.size(); ++i) {
      worst = std::max(worst, findings_.all[i].severity);
      is_near = is_near || findings_.all[i].agreement != Agreement::kSame;
    }
    // A town or a postcode alone is shared by too many to be called the same address.
    const bool is_placed =
        smallest_ != Part::kNone &&
        (smallest_ != Part::kTown || b_.First(Part::kTown).spelling.script != Script::kAlphabet) &&
        !b_.HasUnlinked(smallest_);
    if (worst == Severity::kDecisive) {
      findings_.Add(values_.AboutAll(Part::kAddress, Agreement::kDifferent));
    } else if (is_placed) {
      findings_.Add(
          values_.AboutAll(Part::kAddress, is_near || (!same_house_ && smallest_ == Part::kHouse)
                                               ? Agreement::kNear
                                               : Agreement::kSame));
      if (same_house_) findings_.Add(values_.About(Part::kHouse, Agreement::kSame));
    }
  }

  const ValuePair& values_;
  const AlignedValue& a_;
  const AlignedValue& b_;
  Findings& findings_;
  size_t first_finding_;

  std::optional<Agreement> postcode_;
  bool same_road_ = false;
  bool same_house_ = false;
  // The smallest part that `b` has, other than its details.
  Part smallest_ = Part::kNone;
};

class Address : public Kind {
 public:
  bool Recognises(Tokenizer& value) const override {
    constexpr size_t kLongest = 200;
    if (value.text().size() > kLongest) return false;
    WordWriter out;
    out.BeginValue(value, 0);
    Read(value, {}, out);
    const auto has = [&](Part part) {
      return std::ranges::count(out.value_words(), part, &Word::part) > 0;
    };
    const std::u16string_view text = value.text().symbols;
    switch (ScriptOf(value)) {
      case Script::kHangul:
        return has(Part::kProvince)
                   ? has(Part::kDistrict) || has(Part::kTown) || has(Part::kRoad)
                   : has(Part::kDistrict) + (has(Part::kRoad) || EndsInTown(out.value_words())) +
                             has(Part::kHouse) >=
                         2;
      case Script::kHan:
        return text.find_first_of(u"市区郡區") != std::u16string_view::npos &&
               (has(Part::kChome) || text.find_first_of(u"都道府県縣") <= 3);
      default:
        return has(Part::kDistrict) ||
               (has(Part::kRoad) &&
                (has(Part::kRoadType) + has(Part::kHouse) + has(Part::kPostcode) >= 2));
    }
  }

  bool Read(Tokenizer& value, const ColumnProfile& profile, WordWriter& out) const override {
    const std::u16string_view text = value.text().symbols;
    if (profile.role == Part::kPostcode && IsFillerNumber(text)) return true;
    const Script script = ScriptOf(value);
    if (script == Script::kHangul) {
      ReadKoreanAddress(value, out);
    } else if (script == Script::kHan) {
      ReadJapaneseAddress(value, out);
    } else if (!ReadRomanisedAddress(value, out)) {
      ReadLatinAddress(value, profile.role, out);
    }
    return true;
  }

  void AddRelatives(const Word& word, std::vector<uint64_t>& hashes) const override {
    if (word.known || word.spelling.script != Script::kHangul) return;
    const Lexicon& former = Lexicon::Of<WordList::kKoreanFormerDistricts>();
    for (const Lexicon::Place place : former.Find(word.hash)) {
      if (place.position > 0)
        hashes.push_back(former.lines()[place.line][3 - place.position].hashes.front());
    }
  }

  std::optional<WordMatch> Relate(const Word& a, const Word& b) const override {
    const auto is_place = [](const Word& word) {
      return word.part >= Part::kProvince && word.part <= Part::kRoad;
    };
    if (a.spelling.script == Script::kHangul && b.spelling.script == Script::kHangul) {
      // The name of a building, or a town in brackets, is not the road that it is named like.
      if (is_place(a) != is_place(b)) return WordMatch();
      return is_place(a) ? RelateKoreanPlaces(a, b) : std::nullopt;
    }
    if (a.part == Part::kPostcode && b.part == Part::kPostcode) {
      const WordMatch match = Compare(a.spelling, b.spelling);
      return match.relation == Relation::kSameNumber ? match : RelateIdentifiers(a, b);
    }
    if (a.part == Part::kHouse && b.part == Part::kHouse) {
      // 12-3 is another building than 12, and is not taken apart to match it.
      const WordMatch match = Compare(a.spelling, b.spelling);
      return match.relation == Relation::kPiece ? WordMatch{Relation::kOtherNumber, 0.7F, 0.2F}
                                                : match;
    }
    if (a.is_number() || b.is_number())
      return a.part == b.part || !HasPart(a) || !HasPart(b) ? std::nullopt
                                                            : std::optional(WordMatch());
    if (a.part == b.part && (a.part == Part::kRoadType || a.part == Part::kDirection))
      return WordMatch();
    if (Lexicon::Of<WordList::kAddressWords>().ShareLine(a.hash, b.hash) ||
        Lexicon::Of<WordList::kStreetTypes>().ShareLine(a.hash, b.hash) ||
        Lexicon::Of<WordList::kRegions>().ShareLine(a.hash, b.hash)) {
      return WordMatch{Relation::kAbbreviation, 0.9F, 0.97F};
    }
    return std::nullopt;
  }

  void Judge(const ValuePair& values, Findings& findings) const override {
    AddressJudge(values, findings).Judge();
  }

 private:
  static bool HasPart(const Word& word) { return word.part != Part::kNone; }

  // The script that says which country's rules to read by.
  static Script ScriptOf(const Tokenizer& value) {
    for (const Script script : value.text().scripts) {
      if (script == Script::kHangul || script == Script::kHan) return script;
    }
    return Script::kAlphabet;
  }

  // Any short Hangul word is read as a town, so only one that ends as towns do shows an address.
  static bool EndsInTown(std::span<const Word> words) {
    return std::ranges::any_of(words, [](const Word& word) {
      const bool is_town = word.part == Part::kTown || word.part == Part::kVillage;
      return is_town && std::u16string_view(u"읍면동리").find(ComposeHangul(word.text()).back()) !=
                            std::u16string_view::npos;
    });
  }
};

}  // namespace

const Kind& AddressKind() {
  static const Address kind;
  return kind;
}

}  // namespace akin
