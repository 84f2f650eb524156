// The stored entities and decisions of an index, which a backup brings from elsewhere. An input is
// a list of changes to sound entries: what to do, to which entry, and the bytes to do it with.

#include <iterator>
#include <map>

#include "base/status.h"
#include "index/entities/resolution.h"
#include "tests/fuzz/index_checks.h"
#include "tests/fuzz/support.h"

namespace akin::fuzz {
namespace {

using Entries = std::map<std::string, std::string>;
using enum Decision::Type;

const Index& People() {
  static const auto kIndex =
      Index::Build({.header = {"id", "name"}, .key = "id", .columns = {{"name"}}, .entities = true},
                   {{"1", "Helen Corvane"},
                    {"2", "Helen Corvan"},
                    {"3", "Helen Corvane"},
                    {"4", "Ada Brack"},
                    {"5", "A. Brack"},
                    {"6", ""}})
          .value();
  return *kIndex;
}

Entries EntriesOf(const Resolution& resolution) {
  Entries entries;
  FUZZ_CHECK_OK(resolution.ForEachEntry([&](std::string_view key, std::string_view value) {
    entries.emplace(key, value);
    return absl::OkStatus();
  }));
  return entries;
}

// There is one of each sort.
Entries SoundEntries() {
  const std::vector<Decision> decisions = {{.type = kDifferent, .key = "1", .other_key = "2"},
                                           {.type = kSame, .key = "2", .other_key = "4"},
                                           {.type = kSame, .input = {"Nell"}, .other_key = "1"}};
  const Resolution grouped = Resolution().Regroup(People(), 1, kOneThread).value();
  const Resolved decided = grouped.Decide(People(), decisions, false, 2, kOneThread).value();
  const std::vector<KeptAnswer> answers = {{{"Ada B"}, "4", 0.5}};
  return EntriesOf(decided.resolution.Keep(People(), answers).resolution);
}

void TakeChange(std::string_view& input, Entries& entries) {
  const unsigned char action = TakeByte(input) % 5;
  const auto entry = std::next(entries.begin(), TakeByte(input) % std::ssize(entries));
  auto& [key, value] = *entry;
  if (action == 0) TakeDamage(input, value);
  if (action == 1) value = TakeUntil('\n', input);
  if (action == 2) value += TakeUntil('\n', input);
  if (action == 3) {
    const std::string start = key.substr(0, TakeByte(input));
    entries[start + std::string(TakeUntil('\n', input))] = value;
  }
  if (action == 4 && entries.size() > 1) entries.erase(entry);
}

void ReadAll(const Resolution& resolution, const Index& index) {
  for (const EntityId entity : resolution.Entities()) {
    resolution.SuccessorOf(entity + 1);
    resolution.LinksOf(entity);
    resolution.HistoryOf(entity);
  }
  resolution.Decisions();
  if (const auto queue = resolution.Questions(index, 10, kOneThread); queue.ok()) {
    for (const Question& question : queue->questions) {
      FUZZ_CHECK(index.FindRow(question.other_key).has_value(), question.other_key);
      FUZZ_CHECK(question.confidence >= 0 && question.confidence <= 1);
    }
  }
  const Rows inputs = {{"Nell"}, {"Helen Korvane"}};
  FUZZ_CHECK_OK(resolution.Lookup(index, inputs, {.explain = true}, kOneThread).status());
}

// The store writes only the entries that a change gives, so those must be all that changed.
void CheckChange(Entries entries, const absl::StatusOr<Resolved>& resolved, const Index& index) {
  if (!resolved.ok()) return;
  for (const auto& [key, value] : resolved->entries) entries[key] = value;
  std::erase_if(entries, [](const auto& entry) { return entry.second.empty(); });
  FUZZ_CHECK(entries == EntriesOf(resolved->resolution));
  ReadAll(resolved->resolution, index);
}

}  // namespace

void Fuzz(std::string_view input) {
  static const Entries kSound = SoundEntries();
  Entries entries = kSound;
  while (!input.empty()) TakeChange(input, entries);
  const auto loaded = Resolution::Load([&](Resolution::VisitEntry visit) -> absl::Status {
    for (const auto& [key, value] : entries) AKIN_RETURN_IF_ERROR(visit(key, value));
    return absl::OkStatus();
  });
  if (!loaded.ok()) return FUZZ_CHECK(absl::IsDataLoss(loaded.status()));
  FUZZ_CHECK(EntriesOf(*loaded) == entries);
  ReadAll(*loaded, People());
  ReadAll(loaded->Restored(*loaded, 3), People());

  const std::vector<Decision> decisions = {{.type = kForget, .key = "2", .other_key = "4"},
                                           {.type = kSame, .key = "3", .other_key = "5"}};
  CheckChange(entries, loaded->Decide(People(), decisions, false, 3, kOneThread), People());
  static const Rows kRemoved = {{"1", "Helen Corvane"}};
  static const Rows kAdded = {{"7", "Ada Brak"}};
  static const auto kChanged = People().Change(kRemoved, kAdded).value();
  CheckChange(entries, loaded->Change(*kChanged, kRemoved, kAdded, 3, kOneThread), *kChanged);
  const absl::StatusOr<Resolution> regrouped = loaded->Regroup(People(), 3, kOneThread);
  FUZZ_CHECK_OK(regrouped.status());
  ReadAll(*regrouped, People());
}

}  // namespace akin::fuzz
