#include "index/suggest/term_trie.h"

#include "index/tokens/flat.h"

namespace akin::suggest {

TermTrie::TermTrie(std::span<const Keys> terms) {
  std::vector<size_t> offsets;
  offsets.reserve(terms.size());
  for (const Keys term : terms) {
    offsets.push_back(text_.size());
    text_.append(term);
  }
  text_.shrink_to_fit();

  std::vector<Node> nodes;
  const auto add = [&](char16_t key, uint32_t begin, uint32_t end) {
    keys_.push_back(key);
    nodes.push_back({{begin, end}, 0, static_cast<uint32_t>(terms[begin].size()), offsets[begin]});
  };
  if (!terms.empty()) add(0, 0, terms.size());
  size_t length = 0;
  for (size_t node = 0, level_end = 1; node < nodes.size(); ++node) {
    if (node == level_end) {
      ++length;
      level_end = nodes.size();
    }
    nodes[node].first_child = nodes.size();
    const TermRange range = nodes[node].terms;
    if (range.size() == 1) continue;
    uint32_t term = range.begin + (terms[range.begin].size() == length ? 1 : 0);
    while (term < range.end) {
      const uint32_t first = term;
      while (term < range.end && terms[term][length] == terms[first][length]) ++term;
      add(terms[first][length], first, term);
    }
  }
  // One node ends the children of the last, and another is the root if there are no terms.
  nodes.resize(nodes.size() + 2, {.first_child = static_cast<uint32_t>(nodes.size())});
  nodes_ = ReserveHuge<Node>(nodes.size());
  nodes_.assign(nodes.begin(), nodes.end());
}

std::optional<TermTrie::Prefix> TermTrie::Extend(Prefix prefix, Keys keys) const {
  std::optional<Prefix> longer = prefix;
  for (size_t i = 0; longer && i < keys.size(); ++i) longer = Extend(*longer, keys[i]);
  return longer;
}

}  // namespace akin::suggest
