#include "index/suggest/term_trie.h"

namespace akin::suggest {

TermTrie::TermTrie(std::span<const Keys> terms) {
  text_starts_.reserve(terms.size() + 1);
  for (const Keys term : terms) text_starts_.push_back(text_.append(term).size());

  nodes_.push_back({.terms = {0, static_cast<uint32_t>(terms.size())}});
  keys_.push_back(0);
  size_t length = 0;
  for (size_t node = 0, level_end = 1; node < nodes_.size(); ++node) {
    if (node == level_end) {
      ++length;
      level_end = nodes_.size();
    }
    nodes_[node].first_child = nodes_.size();
    const TermRange range = nodes_[node].terms;
    if (range.size() < 2) continue;
    uint32_t term = range.begin + (TextOf(range.begin).size() == length ? 1 : 0);
    while (term < range.end) {
      const uint32_t first = term;
      const char16_t key = TextOf(term)[length];
      while (term < range.end && TextOf(term)[length] == key) ++term;
      nodes_.push_back({.terms = {first, term}});
      keys_.push_back(key);
    }
  }
  nodes_.push_back({.first_child = static_cast<uint32_t>(nodes_.size())});
  nodes_.shrink_to_fit();
  text_.shrink_to_fit();
}

std::optional<TermTrie::Prefix> TermTrie::Extend(Prefix prefix, Keys keys) const {
  std::optional<Prefix> longer = prefix;
  for (size_t i = 0; longer && i < keys.size(); ++i) longer = Extend(*longer, keys[i]);
  return longer;
}

}  // namespace akin::suggest
