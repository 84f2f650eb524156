#include "matcher/address/korean_places.h"

#include <algorithm>

#include "base/edit_distance.h"
#include "matcher/address/readers.h"
#include "matcher/text/hangul.h"
#include "matcher/text/lexicon.h"

namespace akin {
namespace {

constexpr std::u16string_view kPlaceEndings = u"시군구읍면동리";

bool IsPlaceEnding(char16_t syllable) {
  return kPlaceEndings.find(syllable) != std::u16string_view::npos;
}

bool IsRenamed(const Word& a, const Word& b) {
  const Lexicon& former = Lexicon::Of<WordList::kKoreanFormerDistricts>();
  for (const Lexicon::Place x : former.Find(a.hash)) {
    for (const Lexicon::Place y : former.Find(b.hash)) {
      if (x.line == y.line && x.position > 0 && y.position > 0) return true;
    }
  }
  return false;
}

}  // namespace

const KoreanPlaces& KoreanPlaces::Get() {
  static const KoreanPlaces places;
  return places;
}

KoreanPlaces::KoreanPlaces() {
  for (Provinces bit = 1; const auto& names : Lexicon::Of<WordList::kKoreanProvinces>().lines()) {
    for (const Lexicon::Phrase& name : names) {
      provinces_[HashOf(ComposeHangul(name.text))] = {ComposeHangul(names.front().text), bit};
    }
    bit <<= 1;
  }
  for (const auto& names : Lexicon::Of<WordList::kKoreanDistricts>().lines()) {
    const Place* province = Province(ComposeHangul(names.front().text));
    for (size_t i = 1; i < names.size(); ++i) AddDistrict(names[i].text, province->provinces, true);
  }
  for (const auto& names : Lexicon::Of<WordList::kKoreanFormerDistricts>().lines()) {
    const Place* province = Province(ComposeHangul(names.front().text));
    if (province != nullptr) AddDistrict(names[1].text, province->provinces, false);
  }
}

void KoreanPlaces::AddDistrict(std::u16string_view jamo, Provinces provinces, bool is_present) {
  const std::u16string official = ComposeHangul(jamo);
  const auto add = [&](std::u16string_view name) {
    auto& places = districts_[HashOf(name)];
    const auto same = std::ranges::find(places, official, &Place::official);
    if (same == places.end()) {
      places.push_back({official, provinces});
    } else {
      same->provinces |= provinces;
    }
  };
  add(official);
  const std::string latin = RomanizeHangul(jamo);
  add(std::u16string(latin.begin(), latin.end()));
  if (is_present && official.size() > 2)
    add(std::u16string_view(official).substr(0, official.size() - 1));
}

const KoreanPlaces::Place* KoreanPlaces::Province(std::u16string_view name) const {
  const auto found = provinces_.find(HashOf(name));
  return found == provinces_.end() ? nullptr : &found->second;
}

const KoreanPlaces::Place* KoreanPlaces::District(std::u16string_view name,
                                                  Provinces within) const {
  const auto found = districts_.find(HashOf(name));
  if (found == districts_.end()) return nullptr;
  for (const Place& place : found->second) {
    if ((place.provinces & within) != 0) return &place;
  }
  // A short name outside its province is more likely that of a town.
  const Place& first = found->second.front();
  return name.size() >= first.official.size() ? &first : nullptr;
}

std::optional<WordMatch> RelateKoreanPlaces(const Word& a, const Word& b) {
  if (IsRenamed(a, b)) return WordMatch{Relation::kSynonym, 0.9F, 0.95F};
  const auto [shorter, longer] =
      std::minmax({a.text(), b.text()}, [](auto x, auto y) { return x.size() < y.size(); });
  if (a.part == Part::kProvince && b.part == Part::kProvince) return WordMatch();
  const bool are_roads = a.part == Part::kRoad && b.part == Part::kRoad;
  const bool is_one_road = (a.part == Part::kRoad) != (b.part == Part::kRoad);
  if (!are_roads && shorter.front() == longer.front()) {
    const std::u16string x = ComposeHangul(shorter);
    const std::u16string y = ComposeHangul(longer);
    const bool same_stem =
        x.starts_with(std::u16string_view(y).substr(0, y.size() - 1)) && x.size() <= y.size();
    // 물빛3길 is named after 물빛리, and may lie outside it.
    const bool is_one_place =
        IsPlaceEnding(y.back()) || (x.size() == y.size() && IsPlaceEnding(x.back()));
    if (same_stem && is_one_road && is_one_place) return WordMatch();
    if (same_stem && x.size() < y.size() && IsPlaceEnding(y.back()))
      return WordMatch{Relation::kAbbreviation, 0.9F, 0.96F};
    // As a place grows, its 면 becomes an 읍, and its 리 a 동.
    if (same_stem && IsPlaceEnding(x.back()) && IsPlaceEnding(y.back()))
      return WordMatch{Relation::kSpelling, 0.8F, 0.7F};
  }
  // One wrong jamo is a slip. More make another name, unless words were run together.
  if (longer.size() > shorter.size() + 1 || EditDistance(shorter, longer) > 1) {
    return longer.find(shorter) != std::u16string_view::npos ? std::nullopt
                                                             : std::optional(WordMatch());
  }
  return WordMatch{Relation::kTypo, 1 - 1 / static_cast<float>(longer.size()), 0.75F};
}

bool AddsKoreanTown(const Word& longer, const Word& shorter) {
  if (longer.spelling.script != Script::kHangul || !longer.text().ends_with(shorter.text()))
    return false;
  const std::u16string town =
      ComposeHangul(longer.text().substr(0, longer.spelling.length - shorter.spelling.length));
  return town.size() >= 2 &&
         (IsPlaceEnding(town.back()) || KoreanPlaces::Get().District(town) != nullptr);
}

}  // namespace akin
