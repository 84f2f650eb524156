// The things that an index remembers. proto/akin/v1/entities.proto describes each for users.

#ifndef AKIN_INDEX_ENTITIES_TYPES_H_
#define AKIN_INDEX_ENTITIES_TYPES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/rows.h"

namespace akin {

// From 1, and lower for an older entity. 0 stands for none.
using EntityId = uint64_t;

// One row's change of entity. The numbers of the types are stored.
struct EntityEvent {
  enum class Type : uint8_t { kMade = 1, kJoined, kMerged, kSplit, kMoved, kLeft, kEnded };

  uint64_t version = 0;
  Type type = Type::kMade;
  std::string key;
  EntityId entity = 0;
  EntityId former = 0;

  bool operator==(const EntityEvent&) const = default;
};

// About the rows `key` and `other_key`, or about a lookup's `input` and the row `other_key`.
struct Decision {
  enum class Type : uint8_t { kUndecided, kSame, kDifferent, kForget };

  bool is_about_input() const { return !input.empty(); }

  Type type = Type::kUndecided;
  std::string key;
  // A cell for each of Definition::columns.
  std::vector<std::string> input;
  std::string other_key;
  std::string who;
  // In seconds since 1970 UTC.
  int64_t time = 0;

  bool operator==(const Decision&) const = default;
};

// Its rows point into the index.
struct Question {
  enum class Type : uint8_t { kDoubtfulLink = 1, kNearMiss, kLookup };

  Type type = Type::kNearMiss;
  // A question about a lookup has `input` in place of `key` and `row`.
  std::string key;
  Row row;
  std::vector<std::string> input;
  std::string other_key;
  Row other_row;
  double confidence = 0;
  uint64_t settles = 1;
  std::vector<std::string> reasons;
};

struct ReviewQueue {
  // The most useful first.
  std::vector<Question> questions;
  // Those past the limit included.
  uint64_t open_count = 0;
};

// A lookup's answer that a person should look at.
struct KeptAnswer {
  std::vector<std::string> input;
  std::string key;
  double confidence = 0;
};

// Two rows that were compared, or decided on.
struct EntityLink {
  std::string key;
  std::string other_key;
  // By the model alone.
  double confidence = 0;
  std::optional<Decision> decision;
};

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_TYPES_H_
