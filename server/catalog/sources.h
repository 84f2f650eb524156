// Decides which tables the service may read, and keeps their passwords out of the indexes.

#ifndef AKIN_SERVER_CATALOG_SOURCES_H_
#define AKIN_SERVER_CATALOG_SOURCES_H_

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "akin/v1/admin.pb.h"

namespace akin {

// Safe to use from any number of threads.
class Sources {
 public:
  // With `only_named`, a caller cannot give a table of its own.
  Sources(std::map<std::string, v1::Source> named, bool only_named)
      : named_(std::move(named)), only_named_(only_named) {}

  static absl::Status Validate(const v1::Source& source);

  // What to store of a source that a caller gives: its name, or else its table with a full path and
  // no password.
  absl::StatusOr<v1::Source> ToStored(const v1::Source& given);

  // The table to read for a stored source. It has a password if the operator configured one, or if
  // a caller has given one to this process.
  absl::StatusOr<v1::Source> Resolve(const v1::Source& stored);

 private:
  absl::StatusOr<v1::Source> Named(const std::string& name) const;

  const std::map<std::string, v1::Source> named_;
  const bool only_named_;
  std::mutex mutex_;
  // From each table as it is stored to the same as it was given.
  std::map<std::string, std::string> given_;
};

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_SOURCES_H_
