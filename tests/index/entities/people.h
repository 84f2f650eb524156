// A small index of people with entities. A row is written "key|name|email|town".

#ifndef AKIN_TESTS_INDEX_ENTITIES_PEOPLE_H_
#define AKIN_TESTS_INDEX_ENTITIES_PEOPLE_H_

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "tests/index/tables.h"
#include "tests/support.h"
#include "tools/synthetic/entity_trials.h"

namespace akin {

// 1, 2 and 3 are one person, and so are 4 and 5.
inline const Lines kPeople = {
    "1|Margaret Thistlewood|m.thistlewood@example.org|Leeds",
    "2|Margaret Thistlewod|m.thistlewood@example.org|Leeds",
    "3|Thistlewood, Margaret|m.thistlewood@example.org|",
    "4|Oswald Pennington|oswald77@example.com|Bristol",
    "5|Oswald Penington|oswald77@example.com|Bristol",
    "6|Priya Raghunathan|priya.r@example.net|Cardiff",
    "7|Tobias Quill|tq@example.net|York",
    "8|Hannah Blackwater|hannahb@example.org|Derby",
};

inline LiveIndex PeopleIndex(const Lines& lines = kPeople, bool entities = true) {
  const Definition definition{.header = {"id", "name", "email", "town"},
                              .key = "id",
                              .columns = {{.name = "name", .kind = ColumnKind::kPerson},
                                          {.name = "email", .kind = ColumnKind::kEmail},
                                          {.name = "town", .kind = ColumnKind::kText}},
                              .entities = entities};
  return LiveIndex::Create(definition, RowsOf(lines)).value();
}

// Each entity as "id: key key".
inline Lines EntitiesOf(const Resolution& resolution) {
  Lines lines;
  for (const EntityId entity : resolution.Entities())
    lines.push_back(absl::StrCat(entity, ": ", absl::StrJoin(resolution.KeysOf(entity), " ")));
  return lines;
}

// Each event as "key what former>entity".
inline Lines EventsSince(const Resolution& resolution, uint64_t since) {
  const Lines names = {"", "made", "joined", "merged", "split", "moved", "left", "ended"};
  Lines lines;
  const auto add = [&](const EntityEvent& event) {
    lines.push_back(absl::StrCat(event.key, " ", names[static_cast<size_t>(event.type)], " ",
                                 event.former, ">", event.entity));
    return absl::OkStatus();
  };
  EXPECT_THAT(resolution.ForEachEvent(since, add), IsOk());
  return lines;
}

inline Decision About(Decision::Type type, std::string key, std::string other_key) {
  return {
      .type = type, .key = std::move(key), .other_key = std::move(other_key), .who = "reviewer"};
}
inline Decision Same(std::string a, std::string b) {
  return About(Decision::Type::kSame, std::move(a), std::move(b));
}
inline Decision Different(std::string a, std::string b) {
  return About(Decision::Type::kDifferent, std::move(a), std::move(b));
}
inline Decision Forget(std::string a, std::string b) {
  return About(Decision::Type::kForget, std::move(a), std::move(b));
}

inline absl::Status Decide(LiveIndex& live, const std::vector<Decision>& decisions) {
  return live.Decide(decisions).status();
}

}  // namespace akin

#endif  // AKIN_TESTS_INDEX_ENTITIES_PEOPLE_H_
