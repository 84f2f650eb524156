// Which words of two rows stand for one another.

#ifndef AKIN_MATCHER_ALIGN_ALIGNMENT_H_
#define AKIN_MATCHER_ALIGN_ALIGNMENT_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "matcher/align/word_match.h"

namespace akin {

// Pairs some words of row `a` with some of row `b`. Words are counted through the whole row.
struct Link {
  struct End {
    uint32_t first = 0;
    uint32_t last = 0;
    // Where the link starts in its word, and the share of the word that it takes.
    uint8_t offset = 0;
    float share = 1;
  };

  End a;
  End b;
  Relation relation = Relation::kEqual;
  float quality = 1;
  float trust = 1;
  // The words are in different columns. That adds to confidence, and not to similarity.
  bool moved = false;
};

// What the links leave of one word.
struct Coverage {
  bool open() const { return share == 0; }
  bool unmatched() const { return trust < 0.4F; }
  bool whole() const { return share > 0.999F; }

  // The share of the word that is linked, and the same weighted by the links' trust.
  float share = 0;
  float trust = 0;
  // Of its last link.
  Relation relation = Relation::kNone;
  bool moved = false;
  uint32_t partner = 0;
};

struct Alignment {
  struct Column {
    float similarity = 0;
    // Each side has a number that the other has not, or has its own in the same place.
    bool numbers_conflict = false;
    // In one place, each side has a word that is unlike any of the other.
    bool words_conflict = false;
    // Those words are labels, which tell things apart as numbers do: Vitamin C, Vitamin D.
    bool labels_conflict = false;
  };

  void Add(const Link& link) {
    links.push_back(link);
    Apply(link, link.a, link.b.first, a);
    Apply(link, link.b, link.a.first, b);
  }

  bool AreLinked(size_t of_a, size_t of_b) const {
    return of_a < a.size() && !a[of_a].open() && a[of_a].partner == of_b;
  }

  std::vector<Link> links;
  // For each word.
  std::vector<Coverage> a;
  std::vector<Coverage> b;
  // For each fuzzy column.
  std::vector<Column> columns;
  // The weighted mean of the columns that are not blank on both sides.
  double similarity = 0;
  // A column's numerals setting forbids this match.
  bool forbidden = false;

 private:
  static void Apply(const Link& link, const Link::End& end, uint32_t partner,
                    std::vector<Coverage>& covers) {
    for (Coverage& cover : std::span(covers).subspan(end.first, end.last - end.first + 1)) {
      cover = {.share = cover.share + end.share,
               .trust = cover.trust + end.share * link.trust,
               .relation = link.relation,
               .moved = link.moved,
               .partner = partner};
    }
  }
};

}  // namespace akin

#endif  // AKIN_MATCHER_ALIGN_ALIGNMENT_H_
