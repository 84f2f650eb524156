#include "index/suggest/aliases.h"

#include <algorithm>
#include <array>
#include <utility>

#include "matcher/lists/lists.h"
#include "matcher/text/word.h"

namespace akin::suggest {

Aliases::Aliases(const Definition& definition) {
  constexpr auto kLists = std::to_array<std::pair<ColumnKind, WordList>>({
      {ColumnKind::kAddress, WordList::kKoreanProvinces},
      {ColumnKind::kAddress, WordList::kStreetTypes},
      {ColumnKind::kAddress, WordList::kAddressWords},
      {ColumnKind::kAddress, WordList::kRegions},
      {ColumnKind::kOrganisation, WordList::kLegalForms},
      {ColumnKind::kOrganisation, WordList::kOrganisationWords},
      {ColumnKind::kPerson, WordList::kNicknames},
  });
  KeystrokeReader reader;
  for (const auto& [kind, list] : kLists) {
    if (std::ranges::count(definition.profiles, kind, &ColumnProfile::kind) == 0) continue;
    for (const auto& line : LinesOf(list)) Add(line, list == WordList::kNicknames, reader);
  }
  for (const SynonymSet& set : definition.synonyms) {
    Add(std::vector<std::string_view>(set.begin(), set.end()), false, reader);
  }
}

void Aliases::Add(std::span<const std::string_view> phrases, bool only_with_first,
                  KeystrokeReader& reader) {
  constexpr size_t kMostWords = 16;
  std::vector<KeyText> texts(phrases.size());
  for (size_t i = 0; i < phrases.size(); ++i) reader.Read(phrases[i], texts[i]);
  for (size_t typed = 0; typed < texts.size(); ++typed) {
    const std::u16string& keys = texts[typed].keys;
    std::vector<std::u16string>& words = words_[HashOf(keys)];
    longest_ = std::max(longest_, keys.size());
    const size_t count = only_with_first && typed > 0 ? 1 : texts.size();
    for (size_t i = 0; i < count && words.size() < kMostWords; ++i) {
      const KeyText& other = texts[i];
      if (other.word_count() != 1 || other.keys.starts_with(keys)) continue;
      if (std::ranges::count(words, other.keys) == 0) words.push_back(other.keys);
    }
  }
}

std::span<const std::u16string> Aliases::Of(Keys typed) const {
  const auto found = words_.find(HashOf(typed));
  return found == words_.end() ? std::span<const std::u16string>() : found->second;
}

}  // namespace akin::suggest
