#include "index/entities/decisions.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "base/status.h"
#include "index/entities/inputs.h"

namespace akin {
namespace {

using DecisionTable = ResolutionState::Table;
using DecisionList = std::vector<StoredDecision>;

// `line` is that of a decision which is not stored yet, or else 0.
std::string Quote(const Decision& decision, size_t line = 0) {
  const bool same = decision.type == Decision::Type::kSame;
  const std::string claim = decision.is_about_input()
                                ? fmt::format("this input {} \"{}\"",
                                              same ? "means" : "does not mean", decision.other_key)
                                : fmt::format(R"("{}" and "{}" are {})", decision.key,
                                              decision.other_key, same ? "the same" : "different");
  if (line != 0) return fmt::format("{} (input row {})", claim, line);
  return fmt::format("{} ({}{}{})", claim, decision.who, decision.who.empty() ? "" : ", ",
                     absl::FormatTime("%Y-%m-%d %H:%M UTC", absl::FromUnixSeconds(decision.time),
                                      absl::UTCTimeZone()));
}

// Holds the lists that a batch reads, and writes them back at its end.
class DecisionBook {
 public:
  DecisionBook(const Index& index, ResolutionState& state)
      : index_(index), state_(state), last_number_(state.Counter(kLastDecisionCounter)) {}

  // `line` counts from 1.
  absl::Status Check(const Decision& decision, size_t line) {
    const Definition& definition = index_.definition();
    const bool forgets = decision.type == Decision::Type::kForget;
    if (decision.is_about_input() && !forgets &&
        decision.input.size() != definition.columns.size()) {
      return Invalid("input row {}: its input has {} values, but the index compares {} columns.",
                     line, decision.input.size(), definition.columns.size());
    }
    // One that is stored may outlive its rows.
    if (forgets || Find(decision) != nullptr) return absl::OkStatus();
    const auto is_blank = [](const std::string& cell) {
      return cell.find_first_not_of(" \t\x1E\x1F") == std::string::npos;
    };
    if (decision.is_about_input() && std::ranges::all_of(decision.input, is_blank))
      return Invalid("input row {}: its input is blank, and a blank input matches nothing.", line);
    if (!decision.is_about_input() && !definition.entities) {
      return Error(absl::StatusCode::kFailedPrecondition,
                   "input row {}: it is about two rows, but the index has no entities. Rebuild it "
                   "with entities.",
                   line);
    }
    for (const std::string* key : {&decision.key, &decision.other_key}) {
      if ((key != &decision.key || !decision.is_about_input()) && !index_.FindRow(*key)) {
        return Invalid("input row {}: no row of the index has the {} \"{}\".", line, definition.key,
                       *key);
      }
    }
    if (!decision.is_about_input() && decision.key == decision.other_key)
      return Invalid("input row {}: both keys are \"{}\". Give two rows.", line, decision.key);
    return absl::OkStatus();
  }

  absl::Status Forget(const Decision& decision, size_t line, bool own_only) {
    const StoredDecision* const old = Find(decision);
    ++(old == nullptr ? tally_.unchanged : tally_.forgotten);
    if (old == nullptr) return absl::OkStatus();
    if (own_only && old->decision.who != decision.who) {
      return Error(absl::StatusCode::kFailedPrecondition,
                   "input row {}: another person decided this: {}.", line, Quote(old->decision));
    }
    const auto is_old = [number = old->number](const StoredDecision& stored) {
      return stored.number == number;
    };
    std::erase_if(ListOf(decision), is_old);
    if (decision.is_about_input()) return absl::OkStatus();
    std::erase_if(About(decision.other_key), is_old);
    tally_.keys.insert(tally_.keys.end(), {decision.key, decision.other_key});
    return absl::OkStatus();
  }

  absl::Status Add(const Decision& decision, size_t line) {
    if (const StoredDecision* const old = Find(decision)) {
      ++tally_.unchanged;
      if (old->decision.type == decision.type) return absl::OkStatus();
      return Contradiction(line, {old, 1});
    }
    DecisionList& list = ListOf(decision);
    for (size_t i = 0; decision.is_about_input() && i < list.size(); ++i) {
      const Decision& old = list[i].decision;
      const bool both_mean = decision.type == Decision::Type::kSame && old.type == decision.type;
      if (!both_mean || !index_.FindRow(old.other_key)) continue;
      const EntityId entity = state_.EntityOf(old.other_key);
      if (entity == 0 || entity != state_.EntityOf(decision.other_key))
        return Contradiction(line, {&list[i], 1});
      // To keep both would be to mean two things, if the entity is ever split.
      ++tally_.unchanged;
      return absl::OkStatus();
    }
    ++tally_.stored;
    lines_[++last_number_] = line;
    list.push_back({decision, last_number_});
    if (decision.is_about_input()) return absl::OkStatus();
    Decision& mirrored = About(decision.other_key).emplace_back(list.back()).decision;
    std::swap(mirrored.key, mirrored.other_key);
    tally_.keys.insert(tally_.keys.end(), {decision.key, decision.other_key});
    return absl::OkStatus();
  }

  // Refuses rows that are different, but that a chain of decisions makes the same. Rows that have
  // been removed count too, since they may come back.
  absl::Status CheckChains() {
    absl::flat_hash_map<std::string, Step> steps;
    for (const std::string& start : tally_.keys) {
      if (!steps.try_emplace(start, Step{.start = &start}).second) continue;
      for (std::deque<const std::string*> queue{&start}; !queue.empty(); queue.pop_front()) {
        for (const StoredDecision& stored : About(*queue.front())) {
          const std::string& other = stored.decision.other_key;
          if (stored.decision.type == Decision::Type::kSame) {
            if (steps.try_emplace(other, Step{&start, &stored}).second) queue.push_back(&other);
          } else if (const auto met = steps.find(other);
                     met != steps.end() && met->second.start == &start) {
            return Refuse(stored, steps);
          }
        }
      }
    }
    return absl::OkStatus();
  }

  DecisionTally Finish() && {
    for (const auto& [place, list] : lists_) state_.SetDecisions(place.first, place.second, list);
    state_.SetCounter(kLastDecisionCounter, last_number_);
    state_.SetCounter(kDecisionCounter,
                      state_.Counter(kDecisionCounter) + tally_.stored - tally_.forgotten);
    return std::move(tally_);
  }

 private:
  // How a search along "same" decisions came to a row.
  struct Step {
    const std::string* start = nullptr;
    const StoredDecision* by = nullptr;
  };

  DecisionList& ListAt(DecisionTable table, const std::string& key) {
    const auto [list, is_new] = lists_.try_emplace({table, key});
    if (is_new) list->second = state_.DecisionsAt(table, key);
    return list->second;
  }
  DecisionList& About(const std::string& key) { return ListAt(DecisionTable::kPairDecisions, key); }
  DecisionList& ListOf(const Decision& decision) {
    if (!decision.is_about_input()) return About(decision.key);
    return ListAt(DecisionTable::kInputDecisions, FoldInput(decision.input, index_.definition()));
  }

  // The stored decision about the same two.
  const StoredDecision* Find(const Decision& decision) {
    const DecisionList* list = &ListOf(decision);
    const std::string* wanted = &decision.other_key;
    if (!decision.is_about_input() && About(decision.other_key).size() < list->size()) {
      list = &About(decision.other_key);
      wanted = &decision.key;
    }
    const auto found = std::ranges::find_if(
        *list, [&](const StoredDecision& stored) { return stored.decision.other_key == *wanted; });
    return found == list->end() ? nullptr : &*found;
  }

  absl::Status Contradiction(size_t line, std::span<const StoredDecision> others) {
    constexpr size_t kMostNamed = 20;
    std::vector<std::string> quotes;
    for (const auto& [decision, number] : others.first(std::min(others.size(), kMostNamed)))
      quotes.push_back(Quote(decision, lines_[number]));
    if (others.size() > kMostNamed)
      quotes.push_back(fmt::format("{} more", others.size() - kMostNamed));
    const bool is_stored = lines_[others.front().number] == 0;
    return Error(absl::StatusCode::kFailedPrecondition,
                 "input row {}: it contradicts what was decided: {}. {}", line,
                 absl::StrJoin(quotes, "; "),
                 is_stored ? "To change a decision, first \"forget\" it." : "Change one of them.");
  }

  // Blames the newest of `different` and the chain between its rows, and names the rest.
  absl::Status Refuse(const StoredDecision& different,
                      const absl::flat_hash_map<std::string, Step>& steps) {
    // What both paths to the start have is no part of the chain.
    std::map<uint64_t, const Decision*> cycle{{different.number, &different.decision}};
    for (const std::string* key : {&different.decision.key, &different.decision.other_key}) {
      for (const StoredDecision* by = steps.at(*key).by; by != nullptr;
           by = steps.at(by->decision.key).by) {
        if (cycle.erase(by->number) == 0) cycle.emplace(by->number, &by->decision);
      }
    }
    DecisionList others;
    others.reserve(cycle.size());
    for (const auto& [number, decision] : cycle) others.push_back({*decision, number});
    if (others.size() < 2)
      return absl::DataLossError("the stored decisions contradict each other.");
    others.pop_back();
    return Contradiction(lines_[cycle.rbegin()->first], others);
  }

  const Index& index_;
  ResolutionState& state_;
  uint64_t last_number_;
  std::map<std::pair<DecisionTable, std::string>, DecisionList> lists_;
  // By the number of a new decision.
  absl::flat_hash_map<uint64_t, size_t> lines_;
  DecisionTally tally_;
};

}  // namespace

absl::StatusOr<DecisionTally> StoreDecisions(const Index& index,
                                             std::span<const Decision> decisions,
                                             bool forget_own_only, ResolutionState& state) {
  DecisionBook book(index, state);
  for (size_t i = 0; i < decisions.size(); ++i) {
    if (decisions[i].type == Decision::Type::kUndecided) continue;
    AKIN_RETURN_IF_ERROR(book.Check(decisions[i], i + 1));
    if (decisions[i].type == Decision::Type::kForget)
      AKIN_RETURN_IF_ERROR(book.Forget(decisions[i], i + 1, forget_own_only));
  }
  for (size_t i = 0; i < decisions.size(); ++i) {
    if (decisions[i].type == Decision::Type::kSame ||
        decisions[i].type == Decision::Type::kDifferent)
      AKIN_RETURN_IF_ERROR(book.Add(decisions[i], i + 1));
  }
  AKIN_RETURN_IF_ERROR(book.CheckChains());
  return std::move(book).Finish();
}

std::vector<Decision> AllDecisions(const ResolutionState& state) {
  DecisionList all;
  for (const auto table : {DecisionTable::kPairDecisions, DecisionTable::kInputDecisions}) {
    state[table].ForEach([&](std::string_view key, std::string_view /*value*/) {
      for (StoredDecision& stored : state.DecisionsAt(table, key)) {
        if (stored.decision.is_about_input() || KeyPrecedes(key, stored.decision.other_key))
          all.push_back(std::move(stored));
      }
    });
  }
  std::ranges::sort(all, {}, &StoredDecision::number);
  std::vector<Decision> decisions;
  decisions.reserve(all.size());
  for (StoredDecision& stored : all) decisions.push_back(std::move(stored.decision));
  return decisions;
}

}  // namespace akin
