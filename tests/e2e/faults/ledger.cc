#include "tests/e2e/faults/ledger.h"

#include <array>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "tests/support.h"

namespace akin {
namespace {

constexpr unsigned kKeys = 12;

v1::ChangeRowsRequest::Start ChangeOf(const std::string& index) {
  v1::ChangeRowsRequest::Start start;
  start.set_name(index);
  start.add_header("id");
  start.add_header("name");
  return start;
}

}  // namespace

int LeastKills() {
  const char* kills = std::getenv("AKIN_TEST_KILLS");
  return kills == nullptr ? kKillsPerTest : std::stoi(kills);
}

std::string NameFrom(unsigned seed) {
  std::minstd_rand random(seed + 1);
  std::string name;
  for (int i = 0; i < 8; ++i) {
    if (i == 4) name += ' ';
    name += "bdfgklmnprstv"[random() % 13];
    name += "aeiou"[random() % 5];
  }
  return name;
}

Table Invent(int count) {
  Table table;
  for (int i = 0; i < count; ++i) table[std::to_string(i)] = NameFrom(i);
  return table;
}

RowSource RowsOf(const Table& table) {
  return [&table, next = table.begin(), cells = std::array<std::string_view, 2>()]() mutable {
    if (next == table.end()) return Cells();
    cells = {next->first, next->second};
    ++next;
    return Cells(cells);
  };
}

absl::Status CreateIndex(const Client& client, const std::string& index, const Table& table,
                         bool entities) {
  v1::CreateIndexRequest::Start start;
  start.set_name(index);
  v1::Definition& definition = *start.mutable_definition();
  *definition.mutable_header() = ChangeOf(index).header();
  definition.set_key("id");
  definition.set_entities(entities);
  definition.add_columns()->set_name("name");
  return client.admin().CreateIndex(start, RowsOf(table)).status();
}

absl::Status RebuildIndex(const Client& client, const std::string& index, const Table* table) {
  v1::RebuildIndexRequest::Start start;
  start.set_name(index);
  start.set_replace_rows(table != nullptr);
  return client.admin().RebuildIndex(start, table ? RowsOf(*table) : RowSource()).status();
}

absl::Status Upsert(const Client& client, const std::string& index, const Table& table,
                    const std::vector<std::string>& removals) {
  return client.admin().ChangeRows(ChangeOf(index), RowsOf(table), removals).status();
}

absl::StatusOr<Found> Find(const Client& client, const std::string& index,
                           const std::string& name) {
  v1::LookupRequest request;
  request.set_index(index);
  request.add_rows()->add_values(name);
  AKIN_ASSIGN_OR_RETURN(const v1::LookupResponse response, client.Lookup(request));
  const auto& matches = response.answers(0).matches();
  return Found{matches.empty() ? "" : matches[0].row(0), response.version()};
}

std::string Ledger::Key(unsigned i) const { return fmt::format("{}-{}", number_, i % kKeys); }

absl::Status Ledger::Change(const Client& client) {
  Table upserts;
  for (unsigned i = 1 + random_() % 4; i > 0; --i) {
    upserts[Key(random_())] = NameFrom((number_ + 1) * 10'000'000 + ++names_);
  }
  const std::vector<std::string> removals = {Key(random_())};
  perhaps_ = rows_;
  perhaps_.erase(removals[0]);
  for (const auto& [key, name] : upserts) perhaps_[key] = name;
  AKIN_ASSIGN_OR_RETURN(const v1::ChangeRowsResponse response,
                        client.admin().ChangeRows(ChangeOf("firms"), RowsOf(upserts), removals));
  EXPECT_GT(response.index().version(), version_);
  version_ = response.index().version();
  rows_ = perhaps_;
  ++acknowledged_;
  return absl::OkStatus();
}

void Ledger::Audit(const Client& client) {
  v1::LookupRequest request;
  request.set_index("firms");
  request.mutable_options()->set_threshold(1);
  request.add_rows()->add_values("a request needs a row");
  for (const Table* table : {&rows_, &perhaps_}) {
    for (const auto& [key, name] : *table) request.add_rows()->add_values(name);
  }
  const absl::StatusOr<v1::LookupResponse> response = client.Lookup(request);
  ASSERT_THAT(response, IsOk());
  EXPECT_GE(response->version(), version_);
  std::map<std::string, std::string> found;
  for (const v1::Answer& answer : response->answers()) {
    for (const v1::Match& match : answer.matches()) {
      EXPECT_EQ(found.emplace(match.row(0), match.row(1)).first->second, match.row(1));
    }
  }
  EXPECT_THAT(found, testing::AnyOf(rows_, perhaps_));
  rows_ = perhaps_ = found;
}

}  // namespace akin
