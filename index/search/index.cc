#include "index/search/index.h"

#include <algorithm>
#include <exception>
#include <mutex>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "index/search/lookup.h"
#include "index/search/searcher.h"
#include "index/tokens/layers.h"
#include "index/tokens/profile.h"
#include "index/tokens/token_index.h"

namespace akin {
namespace {

absl::Status Validate(const LookupOptions& options, const Definition& definition) {
  if (options.max_matches < 1 || options.max_matches > kMaxMatches) {
    return Invalid("max_matches: give 1 to {}, not {}.", kMaxMatches, options.max_matches);
  }
  AKIN_RETURN_IF_ERROR(ValidateScore("accept", options.accept));
  return ValidateLimits(options.threshold, options.column_thresholds, options.min_confidence,
                        definition);
}

// The first, by its content, of the rows that have the value.
absl::StatusOr<Row> ChooseRow(const Layers& layers, const Definition& definition,
                              const RowChoice& choice) {
  const std::optional<size_t> column = FindName(definition.header, choice.column);
  if (!column) {
    return Invalid("against: the table has no column \"{}\". Its columns are: {}.", choice.column,
                   absl::StrJoin(definition.header, ", "));
  }
  std::optional<Row> found;
  if (*column == KeyPosition(definition)) {
    const std::optional<FoundRow> keyed = layers.FindRow(*column, choice.value);
    if (keyed && keyed->record) found = keyed->row;
  } else {
    layers.ForEachRecord([&](RecordId record) {
      for (size_t i = 0; i < layers.CountRows(record); ++i) {
        const Row row = layers.RowOf(record, i);
        if (row.Cell(*column) == choice.value && (!found || row.Precedes(*found))) found = row;
      }
    });
  }
  if (!found) return Invalid("against: no row that can be matched has this {}.", choice.column);
  return *found;
}

Definition DetectedAgain(Definition definition, const Rows& rows) {
  definition.profiles = ProfileColumns(definition, rows);
  return definition;
}

}  // namespace

// Searchers remember the words that they have expanded, so they are kept between requests.
class Index::Searchers {
 public:
  explicit Searchers(Definition definition)
      : definition_(std::move(definition)), columns_(FuzzyColumnsOf(definition_)) {}

  const Definition& definition() const { return definition_; }

  std::unique_ptr<Searcher> Borrow(const Layers& layers) {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
      lock.unlock();
      return std::make_unique<Searcher>(definition_, layers, columns_);
    }
    std::unique_ptr<Searcher> searcher = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();
    searcher->Follow(layers);
    return searcher;
  }

  void Return(std::unique_ptr<Searcher> searcher) {
    const std::scoped_lock lock(mutex_);
    if (idle_.size() < most_idle_) idle_.push_back(std::move(searcher));
  }

 private:
  const Definition definition_;
  const std::vector<FuzzyColumn> columns_;
  const size_t most_idle_ = 2 * Work().ThreadCount();
  std::mutex mutex_;
  std::vector<std::unique_ptr<Searcher>> idle_;
};

std::shared_ptr<const Index> Index::Of(Definition definition, const Layers& layers) {
  return std::shared_ptr<const Index>(
      new Index(std::make_shared<Searchers>(std::move(definition)), layers));
}

Index::Index(std::shared_ptr<Searchers> searchers, const Layers& layers)
    : searchers_(std::move(searchers)), layers_(std::make_unique<Layers>(layers)) {}

Index::~Index() = default;

absl::StatusOr<std::shared_ptr<const Index>> Index::Build(Definition definition, Rows rows,
                                                          const Work& work) {
  AKIN_RETURN_IF_ERROR(Validate(definition));
  if (NeedsProfiles(definition)) definition.profiles = ProfileColumns(definition, rows);
  AKIN_ASSIGN_OR_RETURN(auto tokens, TokenIndex::Build(definition, std::move(rows), work));
  return Of(std::move(definition), Layers(std::move(tokens)));
}

absl::StatusOr<std::shared_ptr<const Index>> Index::Open(Definition definition,
                                                         std::span<const std::byte> image,
                                                         std::shared_ptr<const void> owner) {
  AKIN_RETURN_IF_ERROR(Validate(definition));
  if (std::ssize(definition.profiles) !=
      std::ranges::count(definition.columns, false, &Column::exact)) {
    return absl::DataLossError("the token index does not say what its columns hold.");
  }
  AKIN_ASSIGN_OR_RETURN(auto tokens, TokenIndex::Open(definition, image, std::move(owner)));
  return Of(std::move(definition), Layers(std::move(tokens)));
}

std::vector<std::span<const std::byte>> Index::Image() const { return tokens().Image(); }

std::shared_ptr<const Index> Index::With(Calibration calibration) const {
  Definition tuned = definition();
  tuned.calibration = std::move(calibration);
  return Of(std::move(tuned), *layers_);
}

absl::StatusOr<std::shared_ptr<const Index>> Index::Change(const Rows& removed, const Rows& added,
                                                           const Work& work) const {
  AKIN_ASSIGN_OR_RETURN(const Layers layers, layers_->Change(definition(), removed, added, work));
  if (&layers.built() != &layers_->built()) {
    if (!HasProvisionalProfile(definition())) return Of(definition(), layers);
    AKIN_ASSIGN_OR_RETURN(Rows rows, layers.AllRows());
    Definition next = DetectedAgain(definition(), rows);
    if (next == definition()) return Of(std::move(next), layers);
    return Build(std::move(next), std::move(rows), work);
  }
  return std::shared_ptr<const Index>(new Index(searchers_, layers));
}

absl::StatusOr<std::shared_ptr<const Index>> Index::Compact(const Work& work) const {
  if (pending() > 0 && HasProvisionalProfile(definition())) {
    AKIN_ASSIGN_OR_RETURN(Rows rows, layers_->AllRows());
    Definition next = DetectedAgain(definition(), rows);
    return Build(std::move(next), std::move(rows), work);
  }
  AKIN_ASSIGN_OR_RETURN(const Layers layers, layers_->Flatten(definition(), work));
  return Of(definition(), layers);
}

const Definition& Index::definition() const { return searchers_->definition(); }
size_t Index::pending() const { return layers_->pending(); }
size_t Index::size() const { return layers_->row_count(); }
Row Index::row(size_t i) const { return tokens().row(i); }

std::optional<Row> Index::FindRow(std::string_view key) const {
  if (definition().key.empty()) return std::nullopt;
  const std::optional<FoundRow> found = layers_->FindRow(KeyPosition(definition()), key);
  return found ? std::optional(found->row) : std::nullopt;
}

const TokenIndex& Index::tokens() const {
  // To go on would be to store, or to answer from, rows that are out of date.
  if (pending() != 0) std::terminate();
  return layers_->built();
}

absl::StatusOr<std::vector<Answer>> Index::Lookup(const Rows& inputs, const LookupOptions& options,
                                                  const Work& work) const {
  AKIN_RETURN_IF_ERROR(Validate(options, definition()));
  std::optional<Row> chosen;
  if (options.against) {
    AKIN_ASSIGN_OR_RETURN(chosen, ChooseRow(*layers_, definition(), *options.against));
  }
  const size_t grain = options.exhaustive ? 1 : 32;
  std::vector<Answer> answers(inputs.size());
  std::vector<absl::Status> statuses(inputs.size() / grain + 1);
  std::vector<std::unique_ptr<Searcher>> searchers(inputs.size() > grain ? work.ThreadCount() : 1);
  const absl::Status finished =
      ParallelFor(inputs.size(), grain, work, [&](size_t worker, size_t begin, size_t end) {
        if (!searchers[worker]) searchers[worker] = searchers_->Borrow(*layers_);
        absl::Status& status = statuses[begin / grain];
        for (size_t i = begin; i < end && status.ok(); ++i) {
          status = LookUp(*searchers[worker], inputs[i], i + 1, options, chosen, answers[i]);
        }
      });
  for (std::unique_ptr<Searcher>& searcher : searchers) {
    if (searcher) searchers_->Return(std::move(searcher));
  }
  AKIN_RETURN_IF_ERROR(finished);
  for (const absl::Status& status : statuses) AKIN_RETURN_IF_ERROR(status);
  return answers;
}

}  // namespace akin
