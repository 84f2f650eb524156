#include "tests/index/store/history.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "tests/support.h"

namespace akin {
namespace {

constexpr unsigned kKeyCount = 24;

// Whether a chain of "same" joins two keys that are "different".
bool IsContradictory(const Facts& facts) {
  std::map<std::string, std::string> parents;
  const auto root = [&](std::string key) {
    while (parents.contains(key)) key = parents[key];
    return key;
  };
  for (const auto& [keys, same] : facts.decisions) {
    const auto [a, b] = std::pair(root(keys.first), root(keys.second));
    if (same && a != b) parents[a] = b;
  }
  return std::ranges::any_of(facts.decisions, [&](const auto& decision) {
    return !decision.second && root(decision.first.first) == root(decision.first.second);
  });
}

void CheckDecisionsHold(const Snapshot& now) {
  for (const auto& [keys, same] : now.facts.decisions) {
    if (!now.ids.contains(keys.first) || !now.ids.contains(keys.second)) continue;
    EXPECT_EQ(now.ids.at(keys.first) == now.ids.at(keys.second), same)
        << keys.first << " and " << keys.second << " of " << testing::PrintToString(now.facts.rows)
        << testing::PrintToString(now.facts.decisions);
  }
}

}  // namespace

History::History(IndexUnderTest& index, unsigned seed) : index_(index), random_(seed) {
  Audit(index.Read(0).facts, nullptr);
}

void History::Step() {
  const unsigned choice = random_() % 20;
  const bool is_killed = random_() % 4 == 0;
  SCOPED_TRACE(testing::Message() << "from version " << version_ << ", choice " << choice
                                  << (is_killed ? ", killed" : ""));
  if (choice < 9) {
    Take(Change(), is_killed);
  } else if (choice < 15 && facts_.rows.size() > 1) {
    Take(Decide(), is_killed);
  } else if (choice < 18 && is_killed) {
    Take({[&] { return index_.Rebuild([] {}); }, facts_}, is_killed);
  } else if (choice < 18) {
    const auto meanwhile = [&] { Take(random_() % 2 == 0 ? Change() : Decide(), false); };
    EXPECT_THAT(index_.Rebuild(meanwhile), IsOk());
    Audit(facts_, nullptr);
  } else if (choice == 18 || !backup_) {
    index_.BackUp();
    backup_.emplace(facts_, ids_);
  } else {
    Take({.call = [&] { return index_.Restore(); }, .after = backup_->first, .restores = true},
         is_killed);
    ++counts_.restores;
  }
}

std::string History::AnyKey() { return "k" + std::to_string(random_() % kKeyCount); }

// Few enough, and near enough to each other, for rows to meet, part and bridge.
std::string History::AnyName() {
  constexpr std::array kFirst = {"Heron", "Tern", "Puffin", "Cormorant", "Guillemot"};
  constexpr std::array kSecond = {" Tools", " Freight", " Tools and Freight"};
  std::string name = kFirst.at(random_() % kFirst.size());
  name += kSecond.at(random_() % kSecond.size());
  if (random_() % 2 == 0) name.erase(1 + random_() % (name.size() - 1), 1);
  return random_() % 4 == 0 ? name + " Ltd" : name;
}

History::Action History::Change() {
  Table upserts;
  std::vector<std::string> removals;
  for (unsigned i = random_() % 5; i > 0; --i) upserts[AnyKey()] = AnyName();
  for (unsigned i = random_() % 3; i > 0; --i) removals.push_back(AnyKey());
  Action action{[=, this] { return index_.Change(upserts, removals); }, facts_};
  for (const std::string& key : removals) action.after.rows.erase(key);
  for (const auto& [key, name] : upserts) action.after.rows[key] = name;
  return action;
}

History::Action History::Decide() {
  using enum Decision::Type;
  std::vector<std::string> keys;
  for (auto row = facts_.rows.lower_bound("k"); row != facts_.rows.end(); ++row) {
    keys.push_back(row->first);
  }
  if (keys.size() < 2) return Change();
  std::ranges::shuffle(keys, random_);
  std::pair<std::string, std::string> pair = std::minmax(keys[0], keys[1]);
  Decision::Type type = std::array{kSame, kSame, kDifferent, kDifferent, kForget}.at(random_() % 5);
  if (type == kDifferent) {
    // Two rows of one entity, if there are any, make the harder case.
    const auto mate = std::find_if(keys.begin() + 1, keys.end(), [&](const std::string& key) {
      return ids_[key] == ids_[keys[0]];
    });
    if (mate != keys.end()) pair = std::minmax(keys[0], *mate);
  } else if (type == kForget && !facts_.decisions.empty()) {
    pair = std::next(facts_.decisions.begin(), random_() % facts_.decisions.size())->first;
  }
  const Decision decision{.type = type, .key = pair.first, .other_key = pair.second, .who = "test"};
  Action action{[=, this] { return index_.Decide(decision); }, facts_};
  if (type == kForget) {
    action.after.decisions.erase(pair);
  } else {
    const bool same = type == kSame;
    action.contradicts = action.after.decisions.try_emplace(pair, same).first->second != same ||
                         IsContradictory(action.after);
  }
  if (action.contradicts) action.after = facts_;
  return action;
}

void History::Take(const Action& action, bool is_killed) {
  const absl::Status status = is_killed ? index_.Kill(action.call, random_()) : action.call();
  if (action.contradicts) {
    EXPECT_TRUE(is_killed ? !status.ok() : absl::IsFailedPrecondition(status)) << status;
    ++counts_.refusals;
  } else if (!is_killed) {
    EXPECT_THAT(status, IsOk());
  }
  if (status.ok()) facts_ = action.after;
  Audit(action.after, action.restores ? &backup_->second : nullptr);
  if (facts_ != action.after) ++counts_.kills_that_undid;
  if (action.restores && status.ok()) {
    EXPECT_EQ(ids_, backup_->second);
  }
}

void History::Audit(const Facts& perhaps, const Ids* restored) {
  const Snapshot now = index_.Read(version_);
  if (now.facts != perhaps) {
    EXPECT_EQ(now.facts.rows, facts_.rows);
    EXPECT_EQ(now.facts.decisions, facts_.decisions);
  }
  facts_ = now.facts;
  CheckDecisionsHold(now);
  EXPECT_GE(now.version, version_);
  FollowLog(now.events, restored);
  EXPECT_LE(log_.empty() ? 0 : log_.back().version, now.version);
  EXPECT_EQ(ids_, now.ids);
  version_ = now.version;

  // A follower who is further behind gets the same events.
  const uint64_t since = random_() % (version_ + 1);
  std::vector<EntityEvent> events = index_.Read(since).events;
  std::erase_if(events, [&](const EntityEvent& event) { return event.version > version_; });
  EXPECT_TRUE(std::equal(std::ranges::upper_bound(log_, since, {}, &EntityEvent::version),
                         log_.end(), events.begin(), events.end()))
      << "since " << since;
}

void History::FollowLog(const std::vector<EntityEvent>& events, const Ids* restored) {
  for (auto event = events.begin(); event != events.end();) {
    EXPECT_GT(event->version, std::exchange(version_, event->version));
    const Ids before = ids_;
    for (; event != events.end() && event->version == version_; ++event) {
      EXPECT_EQ(event->former, ids_[event->key]) << event->key;
      ids_[event->key] = event->entity;
      if (event->entity == 0) ids_.erase(event->key);
      ++counts_.events[event->type];
      log_.push_back(*event);
    }
    // A restore gives ids back to the very rows that had them.
    if (restored == nullptr || ids_ != *restored) CheckNoIdIsReused(before);
  }
}

// An id is either new, or stays with a row that had it.
void History::CheckNoIdIsReused(const Ids& before) {
  std::map<EntityId, bool> stays;
  for (const auto& [key, id] : ids_) stays[id] |= before.contains(key) && before.at(key) == id;
  for (const auto& [id, has_stayed] : stays) {
    EXPECT_TRUE(ever_given_.insert(id).second || has_stayed) << id << " in version " << version_;
  }
}

}  // namespace akin
