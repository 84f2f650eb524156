#include "index/tokens/sound_index.h"

#include <algorithm>
#include <ranges>

#include "absl/container/flat_hash_set.h"

namespace akin {

// Terms are in the order of their texts, so those of one script lie together.
std::pair<TermId, TermId> SoundIndex::TermsOf(Writing writing) const {
  const auto first_at_or_after = [&](char16_t symbol) {
    return vocabulary_.StartingWith({&symbol, 1}).first;
  };
  const SymbolRange symbols = SymbolsOf(writing);
  return {first_at_or_after(symbols.begin), first_at_or_after(symbols.end)};
}

const SoundIndex::ScriptTerms* SoundIndex::Prepare(Writing writing) const {
  // A few Latin words in a large table of another script are details, not what inputs mean.
  constexpr size_t kMostTermsForEach = 40;
  ScriptTerms& script = scripts_[static_cast<size_t>(writing)];
  std::call_once(script.counted,
                 [&] { script.terms = TermsOf(writing).second - TermsOf(writing).first; });
  const bool is_stray = writing == Writing::kLatin &&
                        script.terms * kMostTermsForEach < vocabulary_.size() &&
                        vocabulary_.size() > 10'000;
  if (is_stray || script.terms == 0) return nullptr;
  std::call_once(script.filled, [&] {
    const auto [first, end] = TermsOf(writing);
    for (TermId term = first; term < end; ++term) {
      const Spelling spelling = vocabulary_.SpellingOf(term);
      if (WritingOf(spelling) != writing) continue;
      Sound sound = Sound::Of(spelling.text());
      std::vector<Entry>& entries = script.by_key[sound.Key()];
      entries.push_back({term, std::move(sound)});
    }
  });
  return &script;
}

void SoundIndex::Find(const Spelling& word, std::vector<Hit>& hits) const {
  constexpr float kLeastSimilarity = 0.58F;
  constexpr float kGoodEnough = 0.97F;
  constexpr size_t kMostCompared = 3000;
  if (WritingOf(word) == Writing::kNone) return;
  for (size_t i = 1; i < scripts_.size(); ++i) {
    const ScriptTerms* script =
        static_cast<Writing>(i) == WritingOf(word) ? nullptr : Prepare(static_cast<Writing>(i));
    if (script == nullptr) continue;
    const Sound sound = Sound::Of(word.text());
    const std::string key = sound.Key();
    float best = 0;
    size_t compared = 0;
    absl::flat_hash_set<std::string> tried;
    const auto try_key = [&](const std::string& variant) {
      const auto found = script->by_key.find(variant);
      if (found == script->by_key.end() || compared > kMostCompared ||
          !tried.insert(variant).second)
        return;
      for (const Entry& entry : found->second) {
        const auto [fewer, more] = std::minmax({sound.letters.size(), entry.sound.letters.size()});
        if (2 * more > 3 * fewer + 3) continue;
        const float similarity = SoundSimilarity(sound, entry.sound);
        if (similarity >= kLeastSimilarity) hits.push_back({entry.term, similarity});
        best = std::max(best, similarity);
        ++compared;
      }
    };
    try_key(key);
    if (best >= kGoodEnough) continue;
    for (size_t at = 0; at <= key.size(); ++at) {
      if (at < key.size()) try_key(std::string(key).erase(at, 1));
      for (const char letter : kSoundKeyLetters) {
        try_key(std::string(key).insert(at, 1, letter));
        if (at < key.size() && key.size() > 2) try_key(std::string(key).replace(at, 1, 1, letter));
      }
    }
  }
}

}  // namespace akin
