// The named indexes of one data directory.

#ifndef AKIN_INDEX_STORE_STORE_H_
#define AKIN_INDEX_STORE_STORE_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "index/index.h"
#include "index/store/files.h"
#include "index/store/row_file.h"

namespace akin {

// Safe to use from any number of threads. Changes to one index take turns, and lookups go on
// meanwhile. A change is durable when it returns; after a failure or a crash, the index is wholly
// the old version or wholly the new one.
class Store {
 public:
  // A directory has one process with kWrite, or any number with kRead.
  enum class Access : uint8_t { kRead, kWrite };

  // It serves for as long as it is held, whatever happens to the index meanwhile.
  struct Version {
    uint64_t number = 0;
    std::shared_ptr<const Index> index;
  };

  // kWrite creates the directory. FAILED_PRECONDITION if another process is in the way.
  static absl::StatusOr<std::unique_ptr<Store>> Open(const std::filesystem::path& directory,
                                                     Access access);

  // Sorted.
  std::vector<std::string> Names() const;

  // Does not load the index.
  absl::StatusOr<Manifest> Describe(const std::string& name) const;

  // The first call maps the token file, after building it from the rows if it is of no use.
  absl::StatusOr<Version> Get(const std::string& name, const Work& work = {});

  // Whether Create() would accept these, so that a caller can ask before gathering the rows.
  absl::Status CanCreate(const std::string& name, const Definition& definition) const;

  absl::StatusOr<Manifest> Create(const std::string& name, Definition definition, Rows rows,
                                  const Work& work = {});

  // Without `rows` it uses the stored ones, and the header must stay as it is. The index keeps its
  // calibration, whatever `definition` has.
  absl::StatusOr<Manifest> Rebuild(const std::string& name, Definition definition,
                                   std::optional<Rows> rows, const Work& work = {});

  // Stores what `fit` makes of the present version, which cannot change while it runs.
  absl::StatusOr<Manifest> Calibrate(
      const std::string& name, const std::function<absl::StatusOr<Calibration>(const Index&)>& fit,
      const Work& work = {});

  // Works on a damaged index too.
  absl::Status Drop(const std::string& name);

 private:
  struct Slot {
    // Held while the index's files are loaded or changed.
    std::mutex turn;
    // Guarded by Store::mutex_. It has no index until it is loaded.
    Version current;
  };

  Store(std::filesystem::path indexes, Access access, File lock)
      : indexes_(std::move(indexes)), access_(access), lock_(std::move(lock)) {}

  std::filesystem::path RowPath(const std::string& name) const;
  std::filesystem::path TokenPath(const std::string& name) const;
  absl::Status RequireIndex(const std::string& name) const;
  absl::Status RequireWriter() const;

  Version Current(const std::string& name);
  void SetCurrent(const std::string& name, Version version);

  std::unique_lock<std::mutex> TakeTurn(const std::string& name);
  // The caller of these two has the turn.
  absl::StatusOr<Version> Load(const std::string& name, const Work& work);
  absl::StatusOr<Manifest> Publish(const std::string& name, uint64_t version, Definition definition,
                                   Rows rows, const Work& work);

  const std::filesystem::path indexes_;
  const Access access_;
  const File lock_;
  std::mutex mutex_;
  std::map<std::string, Slot> slots_;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_STORE_H_
