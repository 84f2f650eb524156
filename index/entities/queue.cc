#include "index/entities/queue.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "index/entities/inputs.h"
#include "index/grouping/partition.h"
#include "index/tokens/layers.h"

namespace akin {
namespace {

// Nobody is asked about what is wrong less often than this.
constexpr float kLeastDoubt = 0.05F;
// Beside a missed pair. Two customers who are taken for one get each other's post.
constexpr double kCostOfWrongPair = 2;
// In links, each counting by its probability.
constexpr float kClearlyMoreTypical = 0.5F;

struct RankedQuestion {
  auto Rank() const {
    return std::tie(minus_worth, question.key, question.other_key, question.input);
  }

  double minus_worth = 0;
  Question question;
};
using RankedQuestions = std::vector<RankedQuestion>;

// The entities that have a link which may be wrong, or missing.
std::vector<EntityId> EntitiesInDoubt(const ResolutionState& state) {
  std::vector<EntityId> entities;
  state[ResolutionState::Table::kRows].ForEach([&](std::string_view, std::string_view value) {
    const StoredRow row = ResolutionState::DecodeRow(value);
    const auto is_doubtful = [&](const StoredLink& link) {
      return state.EntityOf(link.other_key) == row.entity ? link.probability <= 1 - kLeastDoubt
                                                          : link.probability >= kLeastDoubt;
    };
    if (std::ranges::any_of(row.links, is_doubtful)) entities.push_back(row.entity);
  });
  std::ranges::sort(entities);
  entities.erase(std::ranges::unique(entities).begin(), entities.end());
  return entities;
}

// A link of one of an entity's rows, which are numbered from 0.
struct HeldLink {
  uint32_t holder = 0;
  // If it is in the same entity.
  std::optional<uint32_t> other;
  StoredLink link;
};

// The links between two sets of rows.
struct Bridge {
  void Add(const HeldLink& held) {
    if (strongest == nullptr || held.link.probability > strongest->link.probability)
      strongest = &held;
    sum += held.link.probability;
    ++count;
    allowed = allowed && held.link.allowed;
  }
  double mean() const { return sum / count; }

  const HeldLink* strongest = nullptr;
  double sum = 0;
  double count = 0;
  bool allowed = true;
};

// A question about two sets of rows shows a typical row of each: one with the most links to the
// rest of its set. The rows with links across are the likeliest to be misplaced, and an answer
// about those would mislead about all the others.
class TypicalRows {
 public:
  explicit TypicalRows(const ResolutionState& state) : state_(state) {}

  // Gives `key`, unless another row of its entity is clearly more typical.
  std::string InPlaceOf(const std::string& key) {
    const EntityId entity = state_.EntityOf(key);
    const auto [known, is_new] = best_.try_emplace(entity);
    auto& [most, most_typical] = known->second;
    for (const std::string& row : is_new ? state_.KeysOf(entity) : std::vector<std::string>()) {
      if (const float typicality = TypicalityOf(row); typicality > most)
        known->second = {typicality, row};
    }
    return most > TypicalityOf(key) + kClearlyMoreTypical ? most_typical : key;
  }

 private:
  float TypicalityOf(const std::string& key) const {
    const StoredRow row = state_.RowAt(key);
    float sum = 0;
    for (const StoredLink& link : row.links)
      sum += state_.EntityOf(link.other_key) == row.entity ? link.probability : 0;
    return sum;
  }

  const ResolutionState& state_;
  absl::flat_hash_map<EntityId, std::pair<float, std::string>> best_;
};

// The questions about one entity.
class EntityExaminer {
 public:
  EntityExaminer(EntityId entity, const Index& index, const ResolutionState& state)
      : entity_(entity), state_(state), keys_(state.KeysOf(entity)), parts_(keys_.size()) {
    absl::flat_hash_map<RecordId, uint32_t> first_copies;
    for (uint32_t i = 0; i < keys_.size(); ++i) {
      const auto found = index.layers().FindRow(KeyPosition(index.definition()), keys_[i]);
      if (found && found->record)
        Join(i, first_copies.try_emplace(*found->record, i).first->second);
      for (const auto& [decision, number] :
           state.DecisionsAt(ResolutionState::Table::kPairDecisions, keys_[i])) {
        if (const auto other = PlaceOf(decision.other_key)) {
          Join(i, *other);
        } else {
          settled_.insert(state.EntityOf(decision.other_key));
        }
      }
      for (StoredLink& link : state.RowAt(keys_[i]).links)
        links_.push_back({i, PlaceOf(link.other_key), std::move(link)});
    }
    std::ranges::stable_sort(links_, std::greater(),
                             [](const HeldLink& held) { return held.link.probability; });
  }

  // Joins the rows by their likeliest links first. Where that joins two parts, the entity could be
  // cut.
  void AskAboutLinks(RankedQuestions& questions) {
    std::vector<std::vector<std::pair<uint32_t, const HeldLink*>>> inner(keys_.size());
    for (const HeldLink& held : links_) {
      if (held.other) inner[held.holder].emplace_back(*held.other, &held);
    }
    // As in TypicalRows, within each row's part so far. Then, for each part, its best.
    std::vector<float> typicality(keys_.size());
    std::vector<uint32_t> most_typical(keys_.size());
    std::iota(most_typical.begin(), most_typical.end(), 0);
    const auto typical = [&](uint32_t row) {
      const uint32_t best = most_typical[parts_.HeadOf(row)];
      return typicality[best] > typicality[row] + kClearlyMoreTypical ? best : row;
    };
    for (const HeldLink& strongest : links_) {
      if (!strongest.other) continue;
      RecordId few = parts_.HeadOf(strongest.holder);
      RecordId many = parts_.HeadOf(*strongest.other);
      if (few == many) continue;
      if (parts_.SizeOf(few) > parts_.SizeOf(many)) std::swap(few, many);
      const uint32_t shown = typical(strongest.holder);
      const uint32_t other_shown = typical(*strongest.other);
      const uint64_t pairs = uint64_t{parts_.SizeOf(few)} * parts_.SizeOf(many);

      Bridge bridge;
      const auto add_to = [&](uint32_t row, float probability) {
        typicality[row] += probability;
        if (typicality[row] > typicality[most_typical[many]]) most_typical[many] = row;
      };
      add_to(most_typical[few], 0);
      parts_.All(few, [&](RecordId row) {
        for (const auto& [other, held] : inner[row]) {
          if (parts_.HeadOf(other) != many) continue;
          bridge.Add(*held);
          for (const uint32_t end : {row, other}) add_to(end, held->link.probability);
        }
        return true;
      });
      parts_.Join(many, few);
      if (bridge.count == 0 || bridge.mean() > 1 - kLeastDoubt) continue;
      questions.push_back(
          {-kCostOfWrongPair * (1 - bridge.mean()) * static_cast<double>(pairs),
           Ask(Question::Type::kDoubtfulLink, keys_[shown], keys_[other_shown], bridge, pairs)});
    }
  }

  // One question for each younger entity nearby. It has the rows of the likeliest link for now.
  // `sizes` remembers those of the entities, since a large one is near many.
  void AskAboutNeighbours(absl::flat_hash_map<EntityId, size_t>& sizes,
                          RankedQuestions& questions) const {
    std::map<EntityId, Bridge> bridges;
    for (const HeldLink& held : links_) {
      const EntityId other = state_.EntityOf(held.link.other_key);
      if (other <= entity_ || settled_.contains(other)) continue;
      bridges[other].Add(held);
    }
    for (const auto& [other, bridge] : bridges) {
      if (!bridge.allowed || bridge.strongest->link.probability < kLeastDoubt) continue;
      size_t& size = sizes[other];
      if (size == 0) size = state_.KeysOf(other).size();
      const uint64_t pairs = keys_.size() * size;
      questions.push_back({-bridge.mean() * static_cast<double>(pairs),
                           Ask(Question::Type::kNearMiss, keys_[bridge.strongest->holder],
                               bridge.strongest->link.other_key, bridge, pairs)});
    }
  }

 private:
  std::optional<uint32_t> PlaceOf(std::string_view key) const {
    const auto found = std::ranges::lower_bound(keys_, key, KeyPrecedes);
    if (found == keys_.end() || *found != key) return std::nullopt;
    return found - keys_.begin();
  }

  void Join(uint32_t a, uint32_t b) {
    if (parts_.HeadOf(a) != parts_.HeadOf(b)) parts_.Join(parts_.HeadOf(a), parts_.HeadOf(b));
  }

  static Question Ask(Question::Type type, const std::string& key, const std::string& other_key,
                      const Bridge& bridge, uint64_t pairs) {
    return {.type = type,
            .key = key,
            .other_key = other_key,
            .confidence = RoundScore(bridge.mean()),
            .settles = pairs};
  }

  EntityId entity_;
  const ResolutionState& state_;
  std::vector<std::string> keys_;
  // At first, the rows that are surely one thing: copies, and those decided to be.
  Partition parts_;
  // The likeliest first.
  std::vector<HeldLink> links_;
  // Entities that a decision keeps from this one.
  std::set<EntityId> settled_;
};

void AskAboutLookups(const Index& index, const ResolutionState& state, RankedQuestions& questions) {
  state[ResolutionState::Table::kQuestions].ForEach([&](std::string_view folded, std::string_view) {
    auto [answer, inputs] = state.QuestionAt(folded).value_or(StoredQuestion());
    const InputRuling ruling(folded, index, state);
    if (answer.input.size() != index.definition().columns.size() || !index.FindRow(answer.key) ||
        !ruling.meant().empty() || ruling.RulesOut(answer.key, state.EntityOf(answer.key)))
      return;
    // Until it is answered the input has no match, which is wrong as often as the row is right.
    questions.push_back({-answer.confidence * static_cast<double>(inputs),
                         {.type = Question::Type::kLookup,
                          .input = std::move(answer.input),
                          .other_key = std::move(answer.key),
                          .confidence = RoundScore(answer.confidence),
                          .settles = inputs}});
  });
}

void AddRowsAndReasons(const Index& index, std::span<const ColumnExpression> columns,
                       Question& question) {
  question.other_row = index.FindRow(question.other_key).value_or(Row());
  Rows input;
  if (question.type == Question::Type::kLookup) {
    input.Add(question.input);
  } else {
    const std::optional<Row> row = index.FindRow(question.key);
    if (!row) return;
    question.row = *row;
    for (const ColumnExpression& column : columns) input.AddCell(column.ValueOf(row->Cells()));
    input.EndRow();
  }
  std::optional<Match> match = CompareWithRow(index, input[0], question.other_key);
  if (match && match->explanation) question.reasons = std::move(match->explanation->reasons);
}

}  // namespace

absl::StatusOr<ReviewQueue> OpenQuestions(const Index& index, const ResolutionState& state,
                                          size_t limit, const Work& work) {
  const std::vector<EntityId> entities = EntitiesInDoubt(state);
  std::vector<RankedQuestions> found(work.ThreadCount());
  std::vector<absl::flat_hash_map<EntityId, size_t>> sizes(found.size());
  const auto examine = [&](size_t worker, size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      EntityExaminer examiner(entities[i], index, state);
      examiner.AskAboutLinks(found[worker]);
      examiner.AskAboutNeighbours(sizes[worker], found[worker]);
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(entities.size(), 256, work, examine));
  RankedQuestions all;
  for (RankedQuestions& some : found) std::ranges::move(some, std::back_inserter(all));
  AskAboutLookups(index, state, all);

  ReviewQueue queue{.questions = std::vector<Question>(std::min(limit, all.size())),
                    .open_count = all.size()};
  std::ranges::partial_sort(all, all.begin() + std::ssize(queue.questions), {},
                            &RankedQuestion::Rank);
  const std::vector<ColumnExpression> columns = ComparedColumns(index.definition());
  TypicalRows typical(state);
  for (size_t i = 0; i < queue.questions.size(); ++i) {
    Question& question = queue.questions[i] = std::move(all[i].question);
    if (question.type != Question::Type::kNearMiss) continue;
    question.key = typical.InPlaceOf(question.key);
    question.other_key = typical.InPlaceOf(question.other_key);
  }
  const auto describe = [&](size_t /*worker*/, size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) AddRowsAndReasons(index, columns, queue.questions[i]);
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(queue.questions.size(), 32, work, describe));
  return queue;
}

}  // namespace akin
