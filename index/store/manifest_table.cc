#include "index/store/manifest_table.h"

#include <xxhash.h>

#include <array>
#include <span>
#include <string>
#include <utility>

#include "base/status.h"
#include "index/store/definition/definition_json.h"
#include "index/store/files.h"

namespace akin {
namespace {

struct NumberColumn {
  const char* name;
  uint64_t Manifest::* field;
};

constexpr auto kNumberColumns = std::to_array<NumberColumn>({
    {"version", &Manifest::version},
    {"row_count", &Manifest::row_count},
    {"row_total", &Manifest::row_total},
    {"compacted", &Manifest::compacted},
    {"last_change", &Manifest::last_change},
    {"entry_count", &Manifest::entry_count},
    {"entry_total", &Manifest::entry_total},
    {"entity_count", &Manifest::entity_count},
    {"decision_count", &Manifest::decision_count},
});
constexpr size_t kNumbersOfFormat1 = 5;

std::span<const NumberColumn> NumbersOf(uint64_t format) {
  return std::span(kNumberColumns).first(format == 1 ? kNumbersOfFormat1 : kNumberColumns.size());
}

auto TextsOf(auto& manifest, auto& json) {
  return std::array{&json, &manifest.source.description, &manifest.source.position};
}

// The numbers, the texts and the checksum.
std::string ColumnNamesOf(uint64_t format) {
  std::string names;
  for (const NumberColumn& column : NumbersOf(format)) names += fmt::format("{}, ", column.name);
  return names + "definition, source, position, checksum";
}

uint64_t Checksum(uint64_t format, const Manifest& manifest, const std::string& json) {
  std::string all = std::to_string(format);
  for (const NumberColumn& column : NumbersOf(format)) {
    all += fmt::format(" {}", manifest.*column.field);
  }
  for (const std::string* text : TextsOf(manifest, json)) {
    all += fmt::format(" {}:{}", text->size(), *text);
  }
  return XXH3_64bits(all.data(), all.size());
}

absl::StatusOr<StoredManifest> ReadFormat(uint64_t format, Database& database) {
  AKIN_ASSIGN_OR_RETURN(
      Statement select,
      database.Prepare(fmt::format("SELECT {} FROM manifest WHERE id = 1", ColumnNamesOf(format))));
  AKIN_ASSIGN_OR_RETURN(const bool found, select.Step());
  if (!found) return Damaged(database.path(), "it has no manifest");
  Manifest manifest;
  std::string json;
  int position = 0;
  for (const NumberColumn& column : NumbersOf(format)) {
    manifest.*column.field = select.Integer(position++);
  }
  for (std::string* text : TextsOf(manifest, json)) *text = select.Bytes(position++);
  if (Checksum(format, manifest, json) != select.Integer(position)) {
    return Damaged(database.path(), "its manifest fails its checksum");
  }
  absl::StatusOr<Definition> definition = DefinitionFromJson(json);
  if (!definition.ok() || definition->key.empty()) {
    return Damaged(database.path(), "its definition cannot be read");
  }
  manifest.definition = *std::move(definition);
  return StoredManifest{std::move(manifest), format};
}

}  // namespace

absl::Status WriteManifest(Database& database, const Manifest& manifest) {
  AKIN_ASSIGN_OR_RETURN(Statement replace,
                        database.Prepare(fmt::format(
                            "REPLACE INTO manifest (id, {}) "
                            "VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?, CAST(? AS TEXT), ?, ?, ?)",
                            ColumnNamesOf(kFormat))));
  const std::string json = ToJson(manifest.definition);
  for (const NumberColumn& column : kNumberColumns) replace.BindInteger(manifest.*column.field);
  for (const std::string* text : TextsOf(manifest, json)) replace.BindBlob(*text);
  replace.BindInteger(Checksum(kFormat, manifest, json));
  return replace.Step().status();
}

absl::StatusOr<StoredManifest> ReadManifest(Database& database) {
  // The checksum covers the format, so it outranks user_version, where a bit may have flipped.
  absl::StatusOr<StoredManifest> stored;
  for (uint64_t format = kFormat; format > 0; --format) {
    stored = ReadFormat(format, database);
    if (!absl::IsDataLoss(stored.status())) return stored;
  }
  AKIN_ASSIGN_OR_RETURN(
      Statement select,
      database.Prepare("SELECT * FROM pragma_application_id, pragma_user_version"));
  AKIN_RETURN_IF_ERROR(select.Step().status());
  if (select.Integer(0) != kApplicationId || select.Integer(1) <= kFormat) return stored;
  return Error(absl::StatusCode::kFailedPrecondition,
               "{} has format {}, and this release reads up to {}. Use a newer akin.",
               database.path(), select.Integer(1), kFormat);
}

}  // namespace akin
