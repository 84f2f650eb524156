#include "index/index.h"

#include <mutex>
#include <set>
#include <utility>

#include "base/status.h"
#include "index/lookup.h"
#include "index/searcher.h"
#include "index/token_index.h"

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

}  // namespace

// Searchers remember the words that they have expanded, so they are kept between requests.
class Index::Searchers {
 public:
  Searchers(const Definition& definition, const TokenIndex& tokens)
      : definition_(definition), tokens_(tokens), columns_(FuzzyColumnsOf(definition)) {}

  std::unique_ptr<Searcher> Borrow() {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
      lock.unlock();
      return std::make_unique<Searcher>(definition_, tokens_, columns_);
    }
    std::unique_ptr<Searcher> searcher = std::move(idle_.back());
    idle_.pop_back();
    return searcher;
  }

  void Return(std::unique_ptr<Searcher> searcher) {
    const std::scoped_lock lock(mutex_);
    if (idle_.size() < most_idle_) idle_.push_back(std::move(searcher));
  }

 private:
  const Definition& definition_;
  const TokenIndex& tokens_;
  const std::vector<FuzzyColumn> columns_;
  const size_t most_idle_ = 2 * Work().ThreadCount();
  std::mutex mutex_;
  std::vector<std::unique_ptr<Searcher>> idle_;
};

Index::Index(Definition definition, std::shared_ptr<const TokenIndex> tokens)
    : definition_(std::move(definition)),
      tokens_(std::move(tokens)),
      searchers_(std::make_unique<Searchers>(definition_, *tokens_)) {}

Index::~Index() = default;

absl::StatusOr<std::shared_ptr<const Index>> Index::Build(Definition definition, Rows rows,
                                                          const Work& work) {
  AKIN_RETURN_IF_ERROR(Validate(definition));
  AKIN_ASSIGN_OR_RETURN(auto tokens, TokenIndex::Build(definition, std::move(rows), work));
  return std::shared_ptr<const Index>(new Index(std::move(definition), std::move(tokens)));
}

absl::StatusOr<std::shared_ptr<const Index>> Index::Open(Definition definition,
                                                         std::span<const std::byte> image,
                                                         std::shared_ptr<const void> owner) {
  AKIN_RETURN_IF_ERROR(Validate(definition));
  AKIN_ASSIGN_OR_RETURN(auto tokens, TokenIndex::Open(image, std::move(owner)));
  return std::shared_ptr<const Index>(new Index(std::move(definition), std::move(tokens)));
}

std::vector<std::span<const std::byte>> Index::Image() const { return tokens_->Image(); }

std::shared_ptr<const Index> Index::With(Calibration calibration) const {
  Definition definition = definition_;
  definition.calibration = std::move(calibration);
  return std::shared_ptr<const Index>(new Index(std::move(definition), tokens_));
}

absl::StatusOr<std::shared_ptr<const Index>> Index::Change(const Rows& removed, const Rows& added,
                                                           const Work& work) const {
  std::multiset<std::string_view> gone;
  for (size_t i = 0; i < removed.size(); ++i) gone.insert(removed[i].packed());
  Rows rows = added;
  for (size_t i = 0; i < size(); ++i) {
    if (gone.extract(row(i).packed()).empty()) rows.Add(row(i));
  }
  if (!gone.empty())
    return absl::InternalError("a row that was to be removed is not in the index.");
  return Build(definition_, std::move(rows), work);
}

absl::StatusOr<std::shared_ptr<const Index>> Index::Compact(const Work& work) const {
  return Change({}, {}, work);
}

size_t Index::size() const { return tokens_->row_count(); }
Row Index::row(size_t i) const { return tokens_->row(i); }

absl::StatusOr<std::vector<Answer>> Index::Lookup(const Rows& inputs, const LookupOptions& options,
                                                  const Work& work) const {
  AKIN_RETURN_IF_ERROR(Validate(options, definition_));
  const size_t grain = options.exhaustive ? 1 : 32;
  std::vector<Answer> answers(inputs.size());
  std::vector<absl::Status> statuses(inputs.size() / grain + 1);
  std::vector<std::unique_ptr<Searcher>> searchers(inputs.size() > grain ? work.ThreadCount() : 1);
  const absl::Status finished =
      ParallelFor(inputs.size(), grain, work, [&](size_t worker, size_t begin, size_t end) {
        if (!searchers[worker]) searchers[worker] = searchers_->Borrow();
        absl::Status& status = statuses[begin / grain];
        for (size_t i = begin; i < end && status.ok(); ++i) {
          status = searchers[worker]->Read(inputs[i], i + 1);
          if (status.ok()) answers[i] = LookUp(*searchers[worker], options);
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
