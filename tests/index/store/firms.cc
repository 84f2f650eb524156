#include "tests/index/store/firms.h"

#include <filesystem>
#include <random>
#include <utility>

#include "fmt/format.h"
#include "index/store/database.h"

namespace akin {

Definition Firms() { return {.header = {"id", "name"}, .key = "id", .columns = {{"name"}}}; }

Definition GroupedFirms() {
  Definition definition = Firms();
  definition.entities = true;
  return definition;
}

std::string NameFrom(unsigned seed) {
  std::minstd_rand random(seed + 1);
  std::string name;
  for (int i = 0; i < 6; ++i) {
    if (i == 3) name += ' ';
    name += "bdfgklmnprstv"[random() % 13];
    name += "aeiou"[random() % 5];
  }
  return name;
}

Table Invent(int count, unsigned seed) {
  Table table;
  for (int i = 0; i < count; ++i) table[std::to_string(i)] = NameFrom(seed * 100'000 + i);
  return table;
}

Rows RowsOf(const Table& table) {
  Rows rows;
  for (const auto& [key, name] : table) rows.Add(std::vector{key, name});
  return rows;
}

Batch BatchOf(const Table& upserts, std::vector<std::string> removals) {
  return {.upserts = RowsOf(upserts), .removals = std::move(removals)};
}

Table After(Table table, const Batch& batch) {
  if (batch.whole_table) table.clear();
  for (const std::string& key : batch.removals) table.erase(key);
  for (size_t i = 0; i < batch.upserts.size(); ++i) {
    const auto cells = batch.upserts[i].Cells();
    table[std::string(cells[0])] = cells[1];
  }
  return table;
}

Table ContentsOf(const Store::Version& version) {
  const auto index =
      version.index->pending() > 0 ? version.index->Compact().value() : version.index;
  Table table;
  for (size_t i = 0; i < index->size(); ++i) {
    const auto cells = index->row(i).Cells();
    EXPECT_TRUE(table.emplace(cells[0], cells[1]).second) << "twice: " << cells[0];
  }
  return table;
}

Ids IdsOf(const Store::Version& version) {
  Ids ids;
  for (const EntityId entity : version.resolution.Entities()) {
    for (const std::string& key : version.resolution.KeysOf(entity)) {
      EXPECT_TRUE(ids.emplace(key, entity).second) << "twice: " << key;
      EXPECT_EQ(version.resolution.EntityOf(key), entity);
    }
  }
  return ids;
}

std::vector<EntityEvent> LogOf(const Store::Version& version, uint64_t since) {
  std::vector<EntityEvent> log;
  const auto add = [&](const EntityEvent& event) {
    log.push_back(event);
    return absl::OkStatus();
  };
  EXPECT_THAT(version.resolution.ForEachEvent(since, add), IsOk());
  return log;
}

std::string KeyFor(const Store::Version& version, const std::string& name) {
  const Answer answer = version.index->Lookup(Rows{{name}}, {}).value()[0];
  return answer.empty() ? "" : std::string(answer[0].row.Cells()[0]);
}

std::string AnswersOf(const Index& index, const Table& table) {
  Rows inputs;
  for (const auto& [key, name] : table) {
    if (inputs.size() < 20) inputs.Add(std::vector{name.substr(1)});
  }
  const std::vector<Answer> answers = index.Lookup(inputs, {.max_matches = 3}).value();
  std::string text;
  for (const Answer& answer : answers) {
    for (const Match& match : answer) {
      text += fmt::format("{} {} {}; ", match.row.Cells()[0], match.similarity, match.confidence);
    }
    text += '\n';
  }
  return text;
}

void StoreFixture::Reopen(Store::Access access) {
  store_.reset();
  store_ = Store::Open(folder_.Path(), access, options_).value();
}

void StoreFixture::Create(const Table& table) {
  ASSERT_THAT(store_->Create("firms", Firms(), RowsOf(table)), IsOk());
}

absl::StatusOr<Manifest> StoreFixture::Rebuild(RebuildPlan plan, const Work& work) {
  absl::StatusOr<Store::RebuildLock> rebuild_lock = store_->BeginRebuild("firms");
  if (!rebuild_lock.ok()) return rebuild_lock.status();
  return store_->Rebuild(*std::move(rebuild_lock), std::move(plan), work);
}

absl::StatusOr<Decided> StoreFixture::Decide(Decision::Type type, const std::string& key,
                                             const std::string& other_key) {
  const Decision decision{.type = type, .key = key, .other_key = other_key, .who = "test"};
  return store_->Decide("firms", {&decision, 1}, false);
}

std::string StoreFixture::BackUp() {
  return folder_.Write("backup", store_->Backup("firms").value().file->Take(SIZE_MAX));
}

void StoreFixture::Tamper(const std::string& sql) {
  ASSERT_THAT(Database::Open(folder_.Path(kRows))->Execute(sql), IsOk());
}

void StoreFixture::InstallFixture(const std::string& file) {
  std::filesystem::create_directory(folder_.Path("indexes/firms"));
  std::filesystem::copy_file(AKIN_FIXTURES "/" + file, folder_.Path(kRows));
}

}  // namespace akin
