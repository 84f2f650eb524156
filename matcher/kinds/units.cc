#include "matcher/kinds/units.h"

#include <algorithm>

#include "matcher/text/lexicon.h"
#include "matcher/text/numbers.h"

namespace akin {
namespace {

// By moving the point, so that no digit is lost.
std::u16string TimesThousand(std::u16string_view number) {
  constexpr size_t kPlaces = 3;
  const size_t point = std::min(number.find(u'.'), number.size());
  std::u16string fraction(number.substr(std::min(point + 1, number.size())));
  fraction.resize(std::max(fraction.size(), kPlaces), u'0');
  if (fraction.size() > kPlaces) fraction.insert(kPlaces, 1, u'.');
  std::u16string product = std::u16string(number.substr(0, point)).append(fraction);
  while (product.size() > 1 && product[0] == u'0' && product[1] != u'.') product.erase(0, 1);
  return product;
}

}  // namespace

std::optional<Measure> Measure::At(Tokenizer& value, size_t i) {
  const std::span<const Word> words = value.words();
  if (!words[i].is_number()) return std::nullopt;
  std::u16string_view number = words[i].text();
  const bool has_letter = !IsDigit(number.back());
  if (!has_letter && i + 1 == words.size()) return std::nullopt;
  const Lexicon& units = Lexicon::Of<WordList::kUnits>();
  const auto places =
      units.Find(has_letter ? HashOf(number.substr(number.size() - 1)) : words[i + 1].hash);
  if (has_letter) number.remove_suffix(1);
  if (places.empty() || !AmountOf(number)) return std::nullopt;
  Measure measure{std::u16string(number), units.StandardOf(places.front()).text,
                  has_letter ? size_t{1} : 2};
  if (measure.unit == u"l" || measure.unit == u"kg") {
    measure.amount = TimesThousand(number);
    measure.unit = measure.unit == u"l" ? u"ml" : u"g";
  }
  return measure;
}

}  // namespace akin
