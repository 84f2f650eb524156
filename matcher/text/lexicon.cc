#include "matcher/text/lexicon.h"

#include <algorithm>

#include "matcher/text/tokenizer.h"

namespace akin {
namespace {

// The key of a phrase with one more word. That of a single word is its hash.
uint64_t ExtendKey(uint64_t key, uint64_t hash) { return key * 0x9E3779B97F4A7C15 + hash; }

}  // namespace

Lexicon::Lexicon(WordList list) {
  Tokenizer tokenizer({});
  for (const std::vector<std::string_view>& entries : LinesOf(list)) {
    std::vector<Phrase>& line = lines_.emplace_back();
    for (const std::string_view entry : entries) {
      if (!tokenizer.Read(entry) || tokenizer.words().empty()) continue;
      Phrase& phrase = line.emplace_back();
      uint64_t key = 0;
      for (const Word& word : tokenizer.words()) {
        if (key != 0) entries_[key].continues = true;
        key = ExtendKey(key, word.hash);
        phrase.hashes.push_back(word.hash);
        phrase.text += word.text();
      }
      entries_[key].places.push_back(
          {static_cast<uint16_t>(lines_.size() - 1), static_cast<uint16_t>(line.size() - 1)});
    }
  }
}

Lexicon::Hit Lexicon::Longest(std::span<const Word> words) const {
  Hit hit;
  uint64_t key = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    key = ExtendKey(key, words[i].hash);
    const auto found = entries_.find(key);
    if (found == entries_.end()) break;
    if (!found->second.places.empty()) hit = {i + 1, found->second.places.front()};
    if (!found->second.continues) break;
  }
  return hit;
}

bool Lexicon::ShareLine(uint64_t a, uint64_t b) const {
  return std::ranges::any_of(Find(a), [&](Place place) {
    return std::ranges::count(Find(b), place.line, &Place::line) > 0;
  });
}

}  // namespace akin
