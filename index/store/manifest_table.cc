#include "index/store/manifest_table.h"

#include <xxhash.h>

#include <array>
#include <string>
#include <utility>

#include "base/status.h"
#include "index/store/definition/definition_json.h"
#include "index/store/files.h"

namespace akin {
namespace {

// The table's columns between `id` and `checksum`: these, and then the texts.
auto NumbersOf(auto& manifest) {
  return std::array{&manifest.version, &manifest.row_count, &manifest.row_total,
                    &manifest.compacted, &manifest.last_change};
}

auto TextsOf(auto& manifest, auto& json) {
  return std::array{&json, &manifest.source.description, &manifest.source.position};
}

uint64_t Checksum(const Manifest& manifest, const std::string& json) {
  std::string all = std::to_string(kFormat);
  for (const uint64_t* number : NumbersOf(manifest)) all += fmt::format(" {}", *number);
  for (const std::string* text : TextsOf(manifest, json)) {
    all += fmt::format(" {}:{}", text->size(), *text);
  }
  return XXH3_64bits(all.data(), all.size());
}

absl::StatusOr<Manifest> ReadThisFormat(Database& database) {
  AKIN_ASSIGN_OR_RETURN(Statement select,
                        database.Prepare("SELECT version, row_count, row_total, compacted, "
                                         "last_change, definition, source, position, checksum "
                                         "FROM manifest WHERE id = 1"));
  AKIN_ASSIGN_OR_RETURN(const bool found, select.Step());
  if (!found) return Damaged(database.path(), "it has no manifest");
  Manifest manifest;
  std::string json;
  int column = 0;
  for (uint64_t* number : NumbersOf(manifest)) *number = select.Integer(column++);
  for (std::string* text : TextsOf(manifest, json)) *text = select.Bytes(column++);
  if (Checksum(manifest, json) != select.Integer(column)) {
    return Damaged(database.path(), "its manifest fails its checksum");
  }
  absl::StatusOr<Definition> definition = DefinitionFromJson(json);
  if (!definition.ok() || definition->key.empty()) {
    return Damaged(database.path(), "its definition cannot be read");
  }
  manifest.definition = *std::move(definition);
  return manifest;
}

}  // namespace

absl::Status WriteManifest(Database& database, const Manifest& manifest) {
  AKIN_ASSIGN_OR_RETURN(Statement replace,
                        database.Prepare("REPLACE INTO manifest "
                                         "VALUES (1, ?, ?, ?, ?, ?, CAST(? AS TEXT), ?, ?, ?)"));
  const std::string json = ToJson(manifest.definition);
  for (const uint64_t* number : NumbersOf(manifest)) replace.BindInteger(*number);
  for (const std::string* text : TextsOf(manifest, json)) replace.BindBlob(*text);
  replace.BindInteger(Checksum(manifest, json));
  return replace.Step().status();
}

absl::StatusOr<Manifest> ReadManifest(Database& database) {
  // The checksum covers the format, so it outranks user_version, where a bit may have flipped.
  absl::StatusOr<Manifest> manifest = ReadThisFormat(database);
  if (!absl::IsDataLoss(manifest.status())) return manifest;
  AKIN_ASSIGN_OR_RETURN(
      Statement select,
      database.Prepare("SELECT * FROM pragma_application_id, pragma_user_version"));
  AKIN_RETURN_IF_ERROR(select.Step().status());
  if (select.Integer(0) != kApplicationId || select.Integer(1) <= kFormat) return manifest;
  return Error(absl::StatusCode::kFailedPrecondition,
               "{} has format {}, and this release reads up to {}. Use a newer akin.",
               database.path(), select.Integer(1), kFormat);
}

}  // namespace akin
