// Other names that a person may type for a row's word: 충북 for 충청북도, Rd for Road.

#ifndef AKIN_INDEX_SUGGEST_ALIASES_H_
#define AKIN_INDEX_SUGGEST_ALIASES_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "index/suggest/keystrokes.h"
#include "index/tokens/definition.h"

namespace akin::suggest {

// From a definition's synonyms, and from the built-in lists of the kinds that it has. Immutable.
class Aliases {
 public:
  explicit Aliases(const Definition& definition);

  // The words that `typed`, a word or a phrase run together, may stand for. Those that it is a
  // prefix of are left out.
  std::span<const std::u16string> Of(Keys typed) const;

  // No longer text has any.
  size_t longest() const { return longest_; }

 private:
  // With `only_with_first`, two phrases stand for each other only if one is the first.
  void Add(std::span<const std::string_view> phrases, bool only_with_first,
           KeystrokeReader& reader);

  absl::flat_hash_map<uint64_t, std::vector<std::u16string>> words_;
  size_t longest_ = 0;
};

}  // namespace akin::suggest

#endif  // AKIN_INDEX_SUGGEST_ALIASES_H_
