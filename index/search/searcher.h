// Looks up one input at a time.

#ifndef AKIN_INDEX_SEARCH_SEARCHER_H_
#define AKIN_INDEX_SEARCH_SEARCHER_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "index/search/answer.h"
#include "index/search/candidate_finder.h"
#include "index/search/crowding.h"
#include "index/tokens/definition.h"
#include "index/tokens/layers.h"
#include "index/tokens/row_reader.h"
#include "matcher/align/aligner.h"
#include "matcher/align/alternatives.h"
#include "matcher/model/confidence.h"

namespace akin {

// A record, as one input sees it.
struct ScoredCandidate {
  // That one particular of its things is meant.
  double share() const { return things == 0 ? 0 : confidence / static_cast<double>(things); }

  RecordId record = 0;
  double similarity = 0;
  // Of all of the record's rows together.
  double confidence = 0;
  // The different things that those rows are, which share that confidence.
  size_t things = 1;
  // That of the rows, if they are one thing and have one.
  uint64_t entity = 0;
  Signals signals;
  absl::InlinedVector<float, 8> column_similarities;
};

// Holds every buffer that a lookup needs. Not thread-safe.
class Searcher {
 public:
  // `definition` and `columns` outlive the searcher.
  Searcher(const Definition& definition, const Layers& layers,
           std::span<const FuzzyColumn> columns);

  // See CandidateFinder::Follow().
  void Follow(const Layers& layers) { finder_.Follow(layers); }

  // Makes `input`, whose cells are the compared ones, the subject of the calls below.
  absl::Status Read(Row input, size_t number);

  // The record that the input is a copy of. That is a sure match, with no search.
  std::optional<RecordId> exact_copy() const {
    return has_alternatives_ ? std::nullopt : finder_.exact_copy();
  }

  // The input's serious candidates, in no order. Their confidence depends on how `options` say to
  // search, and not on their limits. `options` lives until the next input.
  const std::vector<ScoredCandidate>& Judge(const LookupOptions& options);

  // After Judge(): adds further records, so that `wanted` or more can be chosen from.
  const std::vector<ScoredCandidate>& JudgeMore(size_t wanted, const LookupOptions& options);

  // After Judge(): adds `record`, if it is not there. Unless it `passes` the exact columns, it has
  // no confidence.
  const std::vector<ScoredCandidate>& JudgeRecord(RecordId record, bool passes);

  // After Judge(): at most `most` of a record's rows, in the order of their content. Those that are
  // ruled out are passed over, and so are all but the first of an entity.
  std::vector<Row> DistinctRows(RecordId record, size_t most) const;

  // With the best of its alternatives. Valid until the next call of any kind.
  const Alignment& AlignWith(RecordId record);
  const TokenizedRow& aligned_row() const { return chooser_.b(); }
  // Where a word of aligned_row() is among the words of all its alternatives.
  size_t OriginOf(size_t word) const { return chooser_.OriginInB(word, row_); }
  std::span<const FuzzyColumn> columns() const { return columns_; }

  const Definition& definition() const { return definition_; }
  const Layers& layers() const { return finder_.layers(); }
  const RowReader& reader() const { return reader_; }
  const Ranker& ranker() const { return ranker_; }
  const ConfidenceModel& model() const { return model_; }

 private:
  float unique_rarity() const { return layers().built().unique_rarity(); }
  bool is_large() const { return finder_.CountPassing() > options_->small_table; }
  void Search();
  std::span<const Candidate> Scan(size_t wanted, const LookupOptions* options);
  void Rank(std::span<const Candidate> candidates);
  void RankAll(std::span<const Candidate> candidates);
  void Enter(RecordId record);
  void JudgeFurther(std::span<const Candidate> candidates);
  void JudgeLate(RecordId record, const Alignment& alignment);
  void FavourCopies();
  bool MayBeCrowdedOut();
  bool IsSure() const;
  bool LacksOnlyKnownNumbers() const;
  bool IsSettled() const;
  bool IsRichInKnownWords() const;
  ScoredCandidate Identify(RecordId record) const;
  ScoredCandidate Describe(RecordId record, const Alignment& alignment);
  bool KeepBestOfEachEntity();

  const Definition& definition_;
  std::span<const FuzzyColumn> columns_;
  bool has_alternatives_;
  ConfidenceModel model_;
  Crowding crowding_;

  RowReader reader_;
  CandidateFinder finder_;
  Aligner aligner_;
  AlternativeChooser chooser_;
  Ranker ranker_;
  TokenizedRow row_;
  std::vector<float> row_weights_;
  std::vector<Candidate> scanned_;
  std::vector<ScoredCandidate> scored_;
  // What each of those explains of the input's words, end to end.
  std::vector<Coverage> covers_;
  // The same of the ranking before. A second search finds many of the same records.
  std::vector<ScoredCandidate> scored_before_;
  std::vector<Coverage> covers_before_;
  std::vector<Candidate> best_of_entities_;
  // Those of the last Judge().
  const LookupOptions* options_ = nullptr;
};

// Whether the similarities of `scored` pass the thresholds of `options`.
bool PassesThresholds(const ScoredCandidate& scored, const Definition& definition,
                      const LookupOptions& options);

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_SEARCHER_H_
