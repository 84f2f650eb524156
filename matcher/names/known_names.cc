#include "matcher/names/known_names.h"

#include <vector>

#include "absl/container/flat_hash_set.h"
#include "matcher/text/lexicon.h"

namespace akin {

bool IsGivenName(uint64_t hash) {
  static const auto names = [] {
    absl::flat_hash_set<uint64_t> all;
    for (const Lexicon* lexicon :
         {&Lexicon::Of<WordList::kMaleNames>(), &Lexicon::Of<WordList::kFemaleNames>(),
          &Lexicon::Of<WordList::kNicknames>(), &Lexicon::Of<WordList::kNameSpellings>()}) {
      for (const std::vector<Lexicon::Phrase>& line : lexicon->lines()) {
        for (const Lexicon::Phrase& name : line) {
          if (name.hashes.size() == 1) all.insert(name.hashes.front());
        }
      }
    }
    return all;
  }();
  return names.contains(hash);
}

bool IsSurname(uint64_t hash) { return Lexicon::Of<WordList::kSurnames>().Has(hash); }

bool IsKoreanSurname(uint64_t hash) { return Lexicon::Of<WordList::kKoreanSurnames>().Has(hash); }

bool IsKoreanGivenName(std::u16string_view jamo) {
  const Lexicon& usual = Lexicon::Of<WordList::kKoreanNameSyllables>();
  size_t count = 0;
  for (size_t begin = 0, end = 0; begin < jamo.size(); begin = end) {
    for (end = begin + 1; !IsBoundary(jamo, end);) ++end;
    if (++count > 2 || !usual.Has(HashOf(jamo.substr(begin, end - begin)))) return false;
  }
  return true;
}

}  // namespace akin
