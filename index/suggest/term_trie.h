// The terms of a prefix index, to be walked one key at a time.

#ifndef AKIN_INDEX_SUGGEST_TERM_TRIE_H_
#define AKIN_INDEX_SUGGEST_TERM_TRIE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/processor.h"
#include "index/suggest/keystrokes.h"

namespace akin::suggest {

// Terms are numbered in the order of their keys, so those with one prefix are a range.
struct TermRange {
  bool contains(uint32_t term) const { return term - begin < end - begin; }
  uint32_t size() const { return end - begin; }
  auto operator<=>(const TermRange&) const = default;

  uint32_t begin = 0;
  uint32_t end = 0;
};

// A node with one term has no children: the rest of that term is read from its text. Immutable.
class TermTrie {
 public:
  // A prefix of some term. The default is the empty one.
  struct Prefix {
    uint32_t node = 0;
    uint32_t length = 0;
  };

  TermTrie() = default;
  // `terms` are sorted, and distinct.
  explicit TermTrie(std::span<const Keys> terms);

  std::optional<Prefix> Extend(Prefix prefix, char16_t key) const {
    const size_t at = NextKeys(prefix).find(key);
    return at == Keys::npos ? std::nullopt : std::optional(ExtendByNext(prefix, at));
  }
  std::optional<Prefix> Extend(Prefix prefix, Keys keys) const;

  // The keys that can follow, and the prefix that one of those gives.
  Keys NextKeys(Prefix prefix) const {
    const Node& node = nodes_[prefix.node];
    if (node.terms.size() == 1) return FirstTermOf(node).substr(prefix.length, 1);
    PrefetchLine(&nodes_[node.first_child]);
    return {&keys_[node.first_child], nodes_[prefix.node + 1].first_child - node.first_child};
  }
  Prefix ExtendByNext(Prefix prefix, size_t next) const {
    const Node& node = nodes_[prefix.node];
    const uint32_t child = node.first_child + static_cast<uint32_t>(next);
    return {node.terms.size() == 1 ? prefix.node : child, prefix.length + 1};
  }

  TermRange TermsOf(Prefix prefix) const { return nodes_[prefix.node].terms; }
  // If so, it is the first of TermsOf().
  bool IsTerm(Prefix prefix) const { return nodes_[prefix.node].length == prefix.length; }

  template <typename Visit>
  void ForEachRange(Visit visit) const {
    for (const Node& node : nodes_) visit(node.terms);
  }

 private:
  struct Node {
    TermRange terms;
    // Its children end where those of the next node start.
    uint32_t first_child = 0;
    // Of its first term.
    uint32_t length = 0;
    size_t offset = 0;
  };

  Keys FirstTermOf(const Node& node) const { return {&text_[node.offset], node.length}; }

  // Breadth first, and the key that leads to each.
  std::vector<Node> nodes_;
  std::u16string keys_;
  // The terms, end to end.
  std::u16string text_;
};

}  // namespace akin::suggest

#endif  // AKIN_INDEX_SUGGEST_TERM_TRIE_H_
