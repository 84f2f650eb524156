// What an index stores about its source: which table, how it is synced, and how far.

#ifndef AKIN_SERVER_CATALOG_SOURCE_BINDING_H_
#define AKIN_SERVER_CATALOG_SOURCE_BINDING_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "akin/v1/admin.pb.h"
#include "index/store/manifest.h"
#include "server/catalog/rejected_rows.h"

namespace akin {

// How much of the source's history the rows reflect.
struct SyncCheckpoint {
  // When the rows last agreed with the source.
  std::chrono::system_clock::time_point synced_at;
  // Identifies the table that was read, since the operator can point a source's name at another. 0
  // matches no table.
  uint64_t fingerprint = 0;
  RejectedRows rejected;
  // The position in a maintained table's change log.
  std::string position;
};

struct SourceBinding {
  // What cannot be understood counts as no source.
  static SourceBinding Parse(const Source& stored, std::string key);
  static SourceBinding Of(const Manifest& manifest) {
    return Parse(manifest.source, manifest.definition.key);
  }

  // The description is JSON, of the `source` and `upkeep` of a v1::Index. The position has a line
  // for each field of the checkpoint.
  Source Stored() const;

  absl::Status Validate() const;

  bool maintained() const { return upkeep.maintain(); }
  bool has_upkeep() const { return maintained() || upkeep.sync_seconds() > 0; }

  // The same for two bindings that can share a subscription to a table. Empty unless maintained.
  std::string SubscriptionKey() const;

  // As Sources::ToStored() gave it.
  std::optional<v1::Source> source;
  v1::Upkeep upkeep;
  // The name of the key column.
  std::string key;
  SyncCheckpoint checkpoint;
};

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_SOURCE_BINDING_H_
