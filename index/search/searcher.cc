#include "index/search/searcher.h"

#include <algorithm>
#include <limits>

#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "matcher/kinds/kind.h"
#include "matcher/model/evidence.h"

namespace akin {
namespace {

constexpr size_t kRanked = 12;
constexpr size_t kMostPostings = 200'000;
// Of a record's rows. It bounds the work for a row that is there countless times.
constexpr size_t kMostRowsIdentified = kMaxMatches;

constexpr size_t kTimesWider = 4;

// Whether the rows of one or two entities took all the places that were `wanted`, so that a wider
// search is needed to meet their rivals.
bool MayHideRivals(size_t wanted, size_t found, size_t distinct) {
  constexpr size_t kFewestDistinct = 3;
  constexpr size_t kWidest = 700;
  return found == wanted && distinct < kFewestDistinct && wanted < kWidest;
}

// The first search is for a row that explains most of the input, and for its close rivals.
SearchLimits FirstLimits(float unique_rarity) {
  return {.candidates = kRanked,
          .floor = 0.45F,
          .margin = 0.6F * unique_rarity,
          .slack = 0.25F,
          .postings = kMostPostings,
          .visits = 60,
          .postings_for_rivals = 1'000,
          .merged_postings = 100};
}

// In a large table, a smaller search goes before that. Most inputs need no other.
SearchLimits QuickLimits(float unique_rarity) {
  SearchLimits limits = FirstLimits(unique_rarity);
  limits.candidates = 3;
  limits.visits = 24;
  limits.rough_rivals = true;
  return limits;
}

// The second takes the best that there is, however poor.
SearchLimits SecondLimits(size_t clauses, float unique_rarity) {
  // So many words fill every signature, which then says nothing.
  constexpr size_t kManyClauses = 24;
  const bool many = clauses > kManyClauses;
  return {.candidates = kRanked,
          .margin = 0.6F * unique_rarity,
          .slack = 0.5F,
          .postings = kMostPostings,
          .visits = many ? 800U : 250U,
          .postings_for_rivals = 5'000,
          .merged_postings = many ? 10'000U : 1'500U,
          .resume = true};
}

// For the rows that come next after the likely ones.
SearchLimits RunnerUpLimits(size_t wanted, bool is_large) {
  if (!is_large) wanted *= 2;
  const size_t candidates = wanted + wanted / 2 + 2;
  return {.candidates = candidates,
          .margin = std::numeric_limits<float>::infinity(),
          .postings = kMostPostings,
          .visits = 8 * candidates,
          .postings_for_rivals = 400 * candidates,
          .merged_postings = 40 * candidates,
          .rough_rivals = is_large};
}

// A row that passes a high threshold has most of the input's words, so it earns much.
constexpr double kHighThreshold = 0.7;
SearchLimits CloseRowLimits(size_t wanted) {
  const size_t candidates = kRanked + 2 * wanted;
  return {.candidates = candidates,
          .floor = 0.25F,
          .margin = std::numeric_limits<float>::infinity(),
          .postings = kMostPostings,
          .visits = 16 * candidates,
          .postings_for_rivals = 1'000 * candidates,
          .merged_postings = 100 * candidates};
}

SearchLimits ThoroughLimits(size_t wanted) {
  const size_t candidates = 4 * kRanked + 2 * wanted;
  return {.candidates = candidates,
          .margin = std::numeric_limits<float>::infinity(),
          .postings = kMostPostings,
          .visits = 20 * candidates,
          .postings_for_rivals = kMostPostings,
          .merged_postings = 20'000};
}

}  // namespace

bool PassesThresholds(const ScoredCandidate& scored, const Definition& definition,
                      const LookupOptions& options) {
  size_t fuzzy = 0;
  for (size_t i = 0; i < options.column_thresholds.size(); ++i) {
    if (definition.columns[i].exact) continue;
    if (RoundScore(scored.column_similarities[fuzzy++]) < options.column_thresholds[i])
      return false;
  }
  return RoundScore(scored.similarity) >= options.threshold.value_or(0);
}

Searcher::Searcher(const Definition& definition, const Layers& layers,
                   std::span<const FuzzyColumn> columns)
    : definition_(definition),
      columns_(columns),
      has_alternatives_(std::ranges::any_of(
          ComparedColumns(definition),
          [](const ColumnExpression& column) { return column.alternatives.size() > 1; })),
      model_(definition.calibration),
      crowding_(Crowding::Of(layers.built(), columns)),
      reader_(definition, RowReader::Cells::kComparedOnly),
      finder_(layers, columns),
      aligner_(columns) {}

absl::Status Searcher::Read(Row input, size_t number) {
  AKIN_RETURN_IF_ERROR(reader_.Read(input, number));
  finder_.Take(reader_);
  return absl::OkStatus();
}

const Alignment& Searcher::AlignWith(RecordId record) {
  layers().Unpack(record, row_);
  return chooser_.Align(aligner_, reader_.tokenized(), row_);
}

std::vector<Row> Searcher::DistinctRows(RecordId record, size_t most) const {
  std::vector<Row> rows;
  absl::flat_hash_set<uint64_t> entities;
  const size_t count = std::min<size_t>(layers().CountRows(record), kMostRowsIdentified);
  for (size_t i = 0; i < count && rows.size() < most; ++i) {
    const Row row = layers().RowOf(record, i);
    const RowIdentity identity = options_->identify ? options_->identify(row) : RowIdentity();
    if (identity.is_ruled_out) continue;
    if (identity.entity == 0 || entities.insert(identity.entity).second) rows.push_back(row);
  }
  return rows;
}

// A candidate with only its record, its things and its entity.
ScoredCandidate Searcher::Identify(RecordId record) const {
  ScoredCandidate scored{.record = record, .things = layers().CountRows(record)};
  if (!options_->identify) return scored;
  Row first = layers().RowOf(record);
  if (scored.things > 1) {
    const std::vector<Row> rows = DistinctRows(record, SIZE_MAX);
    scored.things = rows.size();
    if (scored.things != 1) return scored;
    first = rows.front();
  }
  const RowIdentity identity = options_->identify(first);
  scored.entity = identity.entity;
  if (identity.is_ruled_out) scored.things = 0;
  return scored;
}

ScoredCandidate Searcher::Describe(RecordId record, const Alignment& alignment) {
  WeighWords(chooser_.b(), columns_, row_weights_);
  const Findings findings = JudgeRows(columns_, reader_.tokenized(), chooser_.b(), alignment);
  ScoredCandidate scored = Identify(record);
  scored.similarity = alignment.similarity;
  scored.signals =
      GatherEvidence(columns_, {reader_.tokenized(), finder_.weights()},
                     {chooser_.b(), row_weights_}, alignment, findings, unique_rarity());
  crowding_.AddTo(scored.signals);
  for (const Alignment::Column& column : alignment.columns) {
    scored.column_similarities.push_back(column.similarity);
  }
  return scored;
}

// In a large table a far search is costly. It is also needless for a row of several short columns
// with so many known words: a match would share some of those.
bool Searcher::IsRichInKnownWords() const {
  constexpr float kRich = 2;
  const std::vector<Word>& words = reader_.tokenized().words;
  if (columns_.size() < 3 || words.size() > 2 * kLongestName) {
    return false;
  }
  float known = 0;
  for (size_t i = 0; i < words.size(); ++i) known += words[i].known ? finder_.weights()[i] : 0;
  return known >= kRich * unique_rarity();
}

// Whether the winner is another thing that is very like the input, as the next house is. There can
// be so many of those that the search never came to the row that is meant.
bool Searcher::MayBeCrowdedOut() {
  if (scored_.empty()) return false;
  const Signals& winner = scored_[ranker_.winner()].signals;
  return winner["conflict"] > 0 && winner["row_covered"] >= 0.5F &&
         (winner["input_covered"] > 0.9F || finder_.WasMisled());
}

// Whether the winner has all that the input has but a number, which other rows do have. It is then
// the next house, and a far search would only find others like it.
bool Searcher::LacksOnlyKnownNumbers() const {
  if (scored_.empty() || scored_[ranker_.winner()].signals["conflict"] == 0) return false;
  const std::vector<Word>& words = reader_.tokenized().words;
  const auto covers = std::span(covers_).subspan(ranker_.winner() * words.size(), words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    if (covers[i].unmatched() && !(words[i].is_number() && words[i].known)) return false;
  }
  return true;
}

void Searcher::Search() {
  constexpr size_t kFewRanked = 3;
  const float unique = unique_rarity();
  const auto find_and_rank = [&](SearchLimits limits) {
    for (;; limits.candidates *= kTimesWider, limits.visits *= kTimesWider) {
      const std::span<const Candidate> found = finder_.Find(limits);
      Rank(found);
      if (!options_->identify || !MayHideRivals(limits.candidates, found.size(), scored_.size()))
        return;
    }
  };
  // So few candidates could all be one entity, and hide its rival.
  const bool is_quick = is_large() && !options_->identify;
  if (is_quick) {
    finder_.Expand(IsRichInKnownWords() ? Expansion::kNone : Expansion::kNear);
    Rank(finder_.Find(QuickLimits(unique)));
    if (IsSure()) return;
  }
  finder_.Expand(Expansion::kNear);
  // Where the quick search met nothing at all, the first is unlikely to.
  const bool skips_first = is_quick && scored_.empty() && IsRichInKnownWords();
  if (!skips_first) find_and_rank(FirstLimits(unique));
  if (MayBeCrowdedOut()) {
    constexpr size_t kTimesMoreVisits = 16;
    SearchLimits limits = FirstLimits(unique);
    limits.visits *= kTimesMoreVisits;
    find_and_rank(limits);
  }
  if (IsSettled() || (is_large() && LacksOnlyKnownNumbers())) return;
  if (is_large() && IsRichInKnownWords()) {
    SearchLimits limits = FirstLimits(unique);
    limits.floor = 0;
    limits.visits *= 2;
    limits.postings_for_rivals *= 3;
    limits.merged_postings *= 5;
    limits.candidates = std::max(kFewRanked, scored_.size());
    limits.resume = true;
    find_and_rank(limits);
    return;
  }
  const size_t clauses = finder_.Expand(Expansion::kFar);
  find_and_rank(SecondLimits(clauses, unique));
}

// The best of all records. With `options`, of those that pass its thresholds.
std::span<const Candidate> Searcher::Scan(size_t wanted, const LookupOptions* options) {
  scanned_.clear();
  const auto keep_best = [&] {
    std::ranges::stable_sort(scanned_, std::greater(), &Candidate::score);
    scanned_.resize(std::min(scanned_.size(), wanted));
  };
  finder_.ForEachPassing([&](RecordId record) {
    const Alignment& alignment = AlignWith(record);
    if (alignment.forbidden || (options == nullptr && alignment.links.empty())) return;
    const ScoredCandidate scored = Describe(record, alignment);
    if (options != nullptr && !PassesThresholds(scored, definition_, *options)) return;
    scanned_.push_back({record, model_.rank.Score(scored.signals)});
    if (scanned_.size() > 4 * wanted) keep_best();
  });
  keep_best();
  return scanned_;
}

// After Rank(): lists the candidates, less those that trail another of their entity. Says whether
// there were any of those.
bool Searcher::KeepBestOfEachEntity() {
  best_of_entities_.clear();
  const auto standing = [&](size_t i) { return std::pair(ranker_.entries()[i].score, i); };
  for (size_t i = 0; i < scored_.size(); ++i) {
    bool trails = false;
    for (size_t j = 0; j < scored_.size() && scored_[i].entity != 0; ++j)
      trails = trails || (scored_[j].entity == scored_[i].entity && standing(j) > standing(i));
    if (!trails) best_of_entities_.push_back({scored_[i].record});
  }
  return best_of_entities_.size() < scored_.size();
}

void Searcher::Rank(std::span<const Candidate> candidates) {
  RankAll(candidates);
  if (options_->identify && KeepBestOfEachEntity()) RankAll(best_of_entities_);
}

// Adds `record` to the ranking, unless it is no candidate at all.
void Searcher::Enter(RecordId record) {
  const size_t words = finder_.weights().size();
  std::span<const Coverage> covers;
  const auto known = std::ranges::find(scored_before_, record, &ScoredCandidate::record);
  if (known != scored_before_.end()) {
    covers = std::span(covers_before_).subspan((known - scored_before_.begin()) * words, words);
    scored_.push_back(*known);
    scored_.back().signals = Ranker::WithoutField(known->signals);
  } else {
    const Alignment& alignment = AlignWith(record);
    if (alignment.forbidden || alignment.links.empty()) return;
    if (const auto [layer, id] = layers().Locate(record); scored_.empty())
      layer.PrefetchRowPlace(id);
    if (scored_.emplace_back(Describe(record, alignment)).things == 0) return scored_.pop_back();
    covers = alignment.a;
  }
  covers_.insert(covers_.end(), covers.begin(), covers.end());
  ranker_.Enter(scored_.back().signals, covers);
}

void Searcher::RankAll(std::span<const Candidate> candidates) {
  scored_before_.swap(scored_);
  covers_before_.swap(covers_);
  scored_.clear();
  covers_.clear();
  ranker_.Reset(finder_.weights(), unique_rarity());
  for (const Candidate& candidate : candidates) Enter(candidate.record);
  ranker_.Decide(model_);
  for (size_t i = 0; i < scored_.size(); ++i) {
    scored_[i].signals = ranker_.entries()[i].signals;
    scored_[i].confidence = ranker_.entries()[i].confidence;
  }
}

// Whether the winner is nearly certain, on more evidence than it takes to single out a row.
bool Searcher::IsSure() const {
  if (scored_.empty()) return false;
  const ScoredCandidate& winner = scored_[ranker_.winner()];
  return winner.confidence >= 0.97 && winner.signals["uniqueness"] >= 1.3F;
}

// Whether the winner explains so much that no farther search could find a better one.
bool Searcher::IsSettled() const {
  if (scored_.empty()) return false;
  if (IsSure()) return true;
  const Signals& winner = scored_[ranker_.winner()].signals;
  return winner["input_covered"] >= 0.7F && winner["row_covered"] >= 0.7F &&
         winner["uniqueness"] >= 1.3F && (winner["conflict"] == 0 || winner["typos"] == 0);
}

// An input that is a copy of one alternative is as sure as a copy of a whole row.
void Searcher::FavourCopies() {
  const auto copies =
      static_cast<double>(std::ranges::count(scored_, 1.0, &ScoredCandidate::similarity));
  if (copies == 0) return;
  for (ScoredCandidate& scored : scored_)
    scored.confidence = scored.similarity == 1 ? 1 / copies : 0;
}

void Searcher::JudgeLate(RecordId record, const Alignment& alignment) {
  const bool has_copy = std::ranges::count(scored_, 1.0, &ScoredCandidate::similarity) > 0;
  ScoredCandidate& scored = scored_.emplace_back(Describe(record, alignment));
  const Ranker::Entry entry = ranker_.JudgeLate(scored.signals, alignment.a, model_);
  scored.signals = entry.signals;
  scored.confidence = has_copy ? 0 : entry.confidence;
}

const std::vector<ScoredCandidate>& Searcher::JudgeRecord(RecordId record, bool passes) {
  if (std::ranges::count(scored_, record, &ScoredCandidate::record) > 0) return scored_;
  const Alignment& alignment = AlignWith(record);
  JudgeLate(record, alignment);
  ScoredCandidate& late = scored_.back();
  if (late.entity != 0) {
    late.confidence = std::ranges::find(scored_, late.entity, &ScoredCandidate::entity)->confidence;
  }
  if (!passes || alignment.forbidden || late.things == 0) late.confidence = 0;
  return scored_;
}

const std::vector<ScoredCandidate>& Searcher::Judge(const LookupOptions& options) {
  options_ = &options;
  scored_.clear();
  if (const std::optional<RecordId> record = exact_copy(); record && Identify(*record).things > 0) {
    Rank({});
    ScoredCandidate& copy = scored_.emplace_back(Identify(*record));
    copy.similarity = copy.confidence = 1;
    copy.column_similarities.assign(columns_.size(), 1);
  } else if (options.exhaustive) {
    for (size_t wanted = kRanked;; wanted *= kTimesWider) {
      const std::span<const Candidate> found = Scan(wanted, nullptr);
      Rank(found);
      if (!options.identify || !MayHideRivals(wanted, found.size(), scored_.size())) break;
    }
  } else {
    Search();
  }
  if (has_alternatives_) FavourCopies();
  return scored_;
}

// Judges those that have not been, and changes the confidence of no other.
void Searcher::JudgeFurther(std::span<const Candidate> candidates) {
  const size_t judged = scored_.size();
  for (const Candidate& candidate : candidates) {
    const auto earlier = std::span(scored_).first(judged);
    if (std::ranges::count(earlier, candidate.record, &ScoredCandidate::record) > 0) continue;
    const Alignment& alignment = AlignWith(candidate.record);
    if (alignment.forbidden) continue;
    JudgeLate(candidate.record, alignment);
    const uint64_t entity = scored_.back().entity;
    const bool is_repeated =
        entity != 0 && std::ranges::count(scored_, entity, &ScoredCandidate::entity) > 1;
    if (scored_.back().things == 0 || is_repeated) scored_.pop_back();
  }
}

const std::vector<ScoredCandidate>& Searcher::JudgeMore(size_t wanted,
                                                        const LookupOptions& options) {
  // So few records are quicker to compare than to search, and then none can be missed.
  constexpr size_t kFewRecords = 32;
  // With so few words, the runners-up are those that spell one of them otherwise.
  constexpr size_t kFewWords = 3;
  const SearchLimits thorough = ThoroughLimits(wanted);
  if (options.exhaustive || finder_.CountPassing() <= kFewRecords) {
    JudgeFurther(Scan(thorough.candidates, &options));
    return scored_;
  }
  // A threshold asks for every row that passes it. Without one, any good runners-up will do.
  if (!options.threshold && options.column_thresholds.empty()) {
    const bool looks_far = !is_large() || finder_.weights().size() <= kFewWords;
    finder_.Expand(looks_far ? Expansion::kFar : Expansion::kNear);
    JudgeFurther(finder_.Find(RunnerUpLimits(wanted, is_large())));
    if (scored_.size() >= std::max<size_t>(wanted, 2)) return scored_;
  }
  finder_.Expand(Expansion::kFar);
  const bool wants_close = is_large() && options.threshold.value_or(0) >= kHighThreshold;
  JudgeFurther(finder_.Find(wants_close ? CloseRowLimits(wanted) : thorough));
  return scored_;
}

}  // namespace akin
