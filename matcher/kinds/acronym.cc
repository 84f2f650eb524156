#include "matcher/kinds/acronym.h"

#include <algorithm>
#include <array>

#include "matcher/text/sound.h"

namespace akin {

std::u16string AcronymTerm(std::u16string_view letters) {
  return std::u16string(u"\1").append(letters);
}

void AddAcronymTerms(WordWriter& out) {
  constexpr size_t kMostLetters = 6;
  static constexpr auto kFillers =
      std::to_array<std::u16string_view>({u"and", u"de", u"for", u"of", u"the"});
  std::u16string name;
  std::u16string with_of;
  std::u16string form;
  bool is_firm = false;
  for (const Word& word : out.value_words()) {
    if (word.has(Word::kBracketed)) continue;
    if (word.text() == u"of") with_of += u'o';
    if (std::ranges::count(kFillers, word.text()) > 0) continue;
    if (word.part == Part::kLegalForm && form.empty()) form = word.text().front();
    if (word.part != Part::kName && word.part != Part::kNone) continue;
    if (WritingOf(word.spelling) != Writing::kLatin || name.size() == kMostLetters) return;
    name += word.text().front();
    with_of += word.text().front();
    is_firm = word.part == Part::kName;
  }
  if (name.size() >= (is_firm ? 2 : 3)) out.AddSearchTerm(AcronymTerm(name));
  if (is_firm && name.size() >= 2 && with_of != name) out.AddSearchTerm(AcronymTerm(with_of));
  if (name.size() >= 2 && !form.empty()) out.AddSearchTerm(AcronymTerm(name + form));
}

}  // namespace akin
