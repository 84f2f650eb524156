// Finds the records that earn the most from an input's query, without reading them all.

#ifndef AKIN_INDEX_SEARCH_RETRIEVER_H_
#define AKIN_INDEX_SEARCH_RETRIEVER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "index/search/accumulator.h"
#include "index/search/posting_scales.h"
#include "index/search/query_terms.h"
#include "index/tokens/token_index.h"

namespace akin {

struct Candidate {
  RecordId record = 0;
  float score = 0;
  // Before the cost of its other words.
  float earned = 0;
};

struct SearchLimits {
  size_t candidates = 0;
  // A record is of no interest if it earns less than the share `floor` of what a record could, or
  // trails the best by more than `margin` plus `slack` times what the best leaves of the input's
  // weight.
  float floor = 0;
  float margin = 0;
  float slack = 0;
  // The bounds on work: postings read, and records visited. Within them, the result is exact.
  size_t postings = 0;
  size_t visits = 0;
  // Past this many postings, the search reads on only for a record that could be the best.
  size_t postings_for_rivals = 0;
  // The shortest lists, up to this many postings, are merged before any is judged. That costs more
  // for each posting, and is not misled by the false members of signatures.
  size_t merged_postings = 0;
  // Once there are enough candidates, one that earns no more than the last is passed over, though
  // it may have fewer other words. Only the best is then exact.
  bool rough_rivals = false;
  // Starts from the records that the last search gave.
  bool resume = false;
  // Records to pass over, in order.
  std::span<const RecordId> except;
};

// Reads the shortest posting lists first, and stops when the unread ones cannot lift a new record
// over the bar (MaxScore). A posting's signature bounds its record's score, and records are visited
// in the order of those bounds. Not thread-safe.
class Retriever {
 public:
  explicit Retriever(const TokenIndex& index);

  // Best first, among `range`. Valid until the next call.
  std::span<const Candidate> Find(const QueryTerms& query, RecordRange range,
                                  const SearchLimits& limits);

  // What a record had to earn, at the end of the last Find(), to be of interest.
  float bar() const { return bar_; }

  // Whether the last Find() may have passed over a better record: it ran out of visits, and the
  // best record's signature claims a word that the record lacks. Those like it then all look
  // complete.
  bool WasMisled();

  // What `record` earns from the query of the last Find(), less for its own other words.
  float Score(RecordId record);

  // What a record can still earn from some unread lists: `if_so` where its signature, masked by
  // `bits`, equals `expected`.
  struct SignatureTest {
    Signature bits = 0;
    Signature expected = 0;
    float if_so = 0;
    float otherwise = 0;
  };

 private:
  using BoundedCandidate = uint64_t;
  struct List {
    TermId term = kNoTerm;
    TokenIndex::Postings postings;
  };

  void Prepare(const QueryTerms& query, RecordRange range);
  size_t BucketOf(TermId term) const { return (term * 0x85EBCA6BU >> 12) & (buckets_.size() - 1); }
  size_t MergeShortLists(RecordRange range, size_t& read);
  float Retire(TermId term);
  void PrepareTests();
  void Read(TokenIndex::Postings postings, std::span<const float> gains);
  float ReadingBar(size_t postings_read) const;
  float Unread() const;
  void TrimQueue();
  void Visit(BoundedCandidate bounded);
  void VisitQueue();
  bool MarkSeen(RecordId record);
  void Admit(Candidate candidate);
  void VisitBatch(size_t size);

  const TokenIndex& index_;
  const PostingScales* scales_;
  const QueryTerms* query_ = nullptr;
  SearchLimits limits_;
  float attainable_ = 0;
  float bar_ = 0;
  // What a record must be able to earn, by SearchLimits::rough_rivals.
  float rough_bar_ = 0;
  std::vector<Candidate> best_;

  std::vector<List> lists_;
  // A sparse hash table of the entries by their terms: the first of each bucket, and then for each
  // entry the next.
  std::vector<uint32_t> buckets_;
  std::vector<uint32_t> next_entries_;
  std::vector<uint8_t> retired_;
  // The most that each clause can still give.
  std::vector<float> unread_;
  std::vector<SignatureTest> tests_;
  // Of the last Score(): for each clause, and in all.
  std::vector<float> earned_;
  float all_earned_ = 0;
  std::vector<TermId> suspects_;
  Accumulator accumulator_;

  // Records whose bound was over the bar, and a bit for each that has been queued.
  std::vector<BoundedCandidate> queue_;
  float queue_bar_ = 0;
  std::vector<uint64_t> seen_;
  std::vector<RecordId> touched_;
};

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_RETRIEVER_H_
