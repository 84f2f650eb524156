// Finds the terms of one script that sound like a word of another.

#ifndef AKIN_INDEX_TOKENS_SOUND_INDEX_H_
#define AKIN_INDEX_TOKENS_SOUND_INDEX_H_

#include <array>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "index/tokens/vocabulary.h"
#include "matcher/text/sound.h"

namespace akin {

// The terms of a script are sounded out when a search first needs them, so that a table which is
// only ever searched in its own script pays nothing. Safe to use from any number of threads.
class SoundIndex {
 public:
  struct Hit {
    TermId term = kNoTerm;
    float similarity = 0;
  };

  // `vocabulary` outlives the index.
  explicit SoundIndex(const Vocabulary& vocabulary) : vocabulary_(vocabulary) {}

  // Appends the terms that sound somewhat like `word`, of the other scripts.
  void Find(const Spelling& word, std::vector<Hit>& hits) const;

 private:
  struct Entry {
    TermId term = kNoTerm;
    Sound sound;
  };
  struct ScriptTerms {
    std::once_flag counted;
    size_t terms = 0;
    std::once_flag filled;
    absl::flat_hash_map<std::string, std::vector<Entry>> by_key;
  };

  std::pair<TermId, TermId> TermsOf(Writing writing) const;
  const ScriptTerms* Prepare(Writing writing) const;

  const Vocabulary& vocabulary_;
  mutable std::array<ScriptTerms, static_cast<size_t>(Writing::kCount)> scripts_;
};

}  // namespace akin

#endif  // AKIN_INDEX_TOKENS_SOUND_INDEX_H_
