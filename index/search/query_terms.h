// An input, as the terms that a row would have if it were the one meant.

#ifndef AKIN_INDEX_SEARCH_QUERY_TERMS_H_
#define AKIN_INDEX_SEARCH_QUERY_TERMS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "index/search/expander.h"
#include "index/tokens/vocabulary.h"
#include "matcher/align/aligner.h"
#include "matcher/text/word.h"

namespace akin {

// A clause is a word, or a part of one. A row earns, for each clause, the best gain among its
// entries.
struct QueryTerms {
  struct Entry {
    TermId term = kNoTerm;
    uint32_t clause = 0;
    float gain = 0;
  };

  // In the order of their clauses.
  std::vector<Entry> entries;
  size_t count = 0;
  // Of all of the input's words.
  float weight = 0;
};

// Not thread-safe.
class QueryBuilder {
 public:
  // Both outlive the builder.
  QueryBuilder(const TokenIndex& index, std::span<const FuzzyColumn> columns)
      : vocabulary_(index.vocabulary()), columns_(columns), expander_(index) {}

  // `terms` and `weights` are those of the input's words. Valid until the next call.
  const QueryTerms& Find(const TokenizedRow& input, std::span<const TermId> terms,
                         std::span<const float> weights, Expansion expansion);

 private:
  void AddWord(const Word& word, TermId term, float weight, Expansion expansion);
  void AddRelatives(const Word& word, uint32_t clause, float weight);
  void AddJoins(std::span<const Word> words, float scale, Expansion expansion);
  void AddAcronym(std::span<const Word> words);
  void AddSynonyms(std::span<const Word> words, float scale);
  void AddClause(uint64_t hash, float scale);

  const Vocabulary& vocabulary_;
  std::span<const FuzzyColumn> columns_;
  Expander expander_;
  QueryTerms query_;
  std::vector<uint32_t> chosen_;
  std::u16string joined_;
  std::vector<TermId> respellings_;
  std::vector<uint64_t> relatives_;
};

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_QUERY_TERMS_H_
