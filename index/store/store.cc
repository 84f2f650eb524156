#include "index/store/store.h"

#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "base/names.h"
#include "base/status.h"
#include "index/store/token_file.h"

namespace akin {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;

constexpr size_t kMaxNameLength = 64;

// A name becomes a folder, so it must never read as a path.
absl::Status CheckName(const std::string& name) {
  const auto allowed = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (!name.empty() && name.size() <= kMaxNameLength && absl::ascii_isalnum(name.front()) &&
      std::ranges::all_of(name, allowed)) {
    return absl::OkStatus();
  }
  return Invalid(
      "\"{}\" cannot be an index name. Use 1 to {} ASCII letters, digits, \"-\" and \"_\", "
      "starting with a letter or a digit.",
      name, kMaxNameLength);
}

absl::Status CheckStorable(const Definition& definition) {
  if (!definition.key.empty()) return Validate(definition);
  return Invalid("key: a stored index needs a column that identifies each row.");
}

// A file that cannot be examined counts as there, so that opening it reports the real cause.
bool Exists(const fs::path& path) {
  return access(path.c_str(), F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

absl::Status CreateFolder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) return SystemError("create", path.native(), error.value());
  return Sync(path.parent_path());
}

absl::Status RemoveFolder(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  return error ? SystemError("remove", path.native(), error.value()) : absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const fs::path& directory, Access access) {
  const fs::path indexes = directory / "indexes";
  const bool writes = access == Access::kWrite;
  if (writes) AKIN_RETURN_IF_ERROR(CreateFolder(indexes));
  AKIN_ASSIGN_OR_RETURN(File lock, OpenFile(directory, "re"));
  if (flock(fileno(lock.get()), (writes ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return SystemError("lock", directory.native());
    return Error(StatusCode::kFailedPrecondition,
                 "{} is in use by another akin process. Wait for it to end or, if it is a server, "
                 "reach it with --server.",
                 directory.native());
  }
  if (writes) {
    std::error_code error;
    for (const auto& folder : fs::directory_iterator(indexes, error)) Draft::Sweep(folder);
    if (error) return SystemError("read", indexes.native(), error.value());
  }
  return std::unique_ptr<Store>(new Store(indexes, access, std::move(lock)));
}

std::vector<std::string> Store::Names() const {
  std::vector<std::string> names;
  std::error_code ignored;  // A directory that was never written to has no such folder.
  for (const auto& folder : fs::directory_iterator(indexes_, ignored)) {
    std::string name = folder.path().filename();
    if (CheckName(name).ok() && Exists(RowPath(name))) names.push_back(std::move(name));
  }
  std::ranges::sort(names);
  return names;
}

absl::StatusOr<Manifest> Store::Describe(const std::string& name) const {
  AKIN_RETURN_IF_ERROR(RequireIndex(name));
  return ReadManifest(RowPath(name));
}

absl::StatusOr<Store::Version> Store::Get(const std::string& name, const Work& work) {
  if (Version current = Current(name); current.index != nullptr) return current;
  AKIN_RETURN_IF_ERROR(RequireIndex(name));
  const auto turn = TakeTurn(name);
  return Load(name, work);
}

absl::Status Store::CanCreate(const std::string& name, const Definition& definition) const {
  AKIN_RETURN_IF_ERROR(RequireWriter());
  AKIN_RETURN_IF_ERROR(CheckName(name));
  AKIN_RETURN_IF_ERROR(CheckStorable(definition));
  if (!Exists(RowPath(name))) return absl::OkStatus();
  return Error(StatusCode::kAlreadyExists,
               "the index \"{}\" already exists. Rebuild it, or drop it first.", name);
}

absl::StatusOr<Manifest> Store::Create(const std::string& name, Definition definition, Rows rows,
                                       const Work& work) {
  const auto turn = TakeTurn(name);
  AKIN_RETURN_IF_ERROR(CanCreate(name, definition));
  // An interrupted drop may have left a journal, which SQLite would apply to the new file.
  AKIN_RETURN_IF_ERROR(RemoveFolder(indexes_ / name));
  AKIN_RETURN_IF_ERROR(CreateFolder(indexes_ / name));
  auto manifest = Publish(name, 1, std::move(definition), std::move(rows), work);
  if (!manifest.ok()) rmdir((indexes_ / name).c_str());
  return manifest;
}

absl::StatusOr<Manifest> Store::Rebuild(const std::string& name, Definition definition,
                                        std::optional<Rows> rows, const Work& work) {
  AKIN_RETURN_IF_ERROR(RequireWriter());
  AKIN_RETURN_IF_ERROR(CheckStorable(definition));
  const auto turn = TakeTurn(name);
  AKIN_ASSIGN_OR_RETURN(const Manifest old, Describe(name));
  if (!rows) {
    if (definition.header != old.definition.header) {
      return Invalid("header: it can change only together with the rows.");
    }
    AKIN_ASSIGN_OR_RETURN(rows, ReadRows(RowPath(name), old));
  }
  definition.calibration = old.definition.calibration;
  return Publish(name, old.version + 1, std::move(definition), *std::move(rows), work);
}

absl::StatusOr<Manifest> Store::Calibrate(
    const std::string& name, const std::function<absl::StatusOr<Calibration>(const Index&)>& fit,
    const Work& work) {
  AKIN_RETURN_IF_ERROR(RequireWriter());
  const auto turn = TakeTurn(name);
  AKIN_ASSIGN_OR_RETURN(Manifest manifest, Describe(name));
  AKIN_ASSIGN_OR_RETURN(const Version old, Load(name, work));
  AKIN_ASSIGN_OR_RETURN(manifest.definition.calibration, fit(*old.index));
  for (const auto& [signal, weight] : manifest.definition.calibration) {
    // JSON has no such numbers, so storing one would make the index unreadable.
    if (!std::isfinite(weight)) return Invalid("the fit gave \"{}\" no finite weight.", signal);
  }
  ++manifest.version;
  AKIN_RETURN_IF_ERROR(UpdateManifest(RowPath(name), manifest));
  SetCurrent(name, {manifest.version, old.index->With(manifest.definition.calibration)});
  return manifest;
}

absl::Status Store::Drop(const std::string& name) {
  AKIN_RETURN_IF_ERROR(RequireWriter());
  const auto turn = TakeTurn(name);
  AKIN_RETURN_IF_ERROR(RequireIndex(name));
  if (unlink(RowPath(name).c_str()) != 0) return SystemError("remove", RowPath(name).native());
  SetCurrent(name, {});
  AKIN_RETURN_IF_ERROR(RemoveFolder(indexes_ / name));
  return Sync(indexes_);
}

fs::path Store::RowPath(const std::string& name) const { return indexes_ / name / "rows.db"; }

fs::path Store::TokenPath(const std::string& name) const { return indexes_ / name / "tokens"; }

absl::Status Store::RequireIndex(const std::string& name) const {
  AKIN_RETURN_IF_ERROR(CheckName(name));
  if (Exists(RowPath(name))) return absl::OkStatus();
  return Error(StatusCode::kNotFound,
               "there is no index \"{}\".{} `akin index list` shows those that there are.", name,
               Suggestion(Names(), name));
}

absl::Status Store::RequireWriter() const {
  if (access_ == Access::kWrite) return absl::OkStatus();
  return absl::FailedPreconditionError("the data directory is open only for reading.");
}

Store::Version Store::Current(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto slot = slots_.find(name);
  return slot == slots_.end() ? Version() : slot->second.current;
}

void Store::SetCurrent(const std::string& name, Version version) {
  const std::scoped_lock lock(mutex_);
  std::swap(slots_[name].current, version);  // The old version is freed after the lock is.
}

std::unique_lock<std::mutex> Store::TakeTurn(const std::string& name) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[name];  // Slots are never erased.
  lock.unlock();
  return std::unique_lock(slot.turn);
}

absl::StatusOr<Store::Version> Store::Load(const std::string& name, const Work& work) {
  if (Version current = Current(name); current.index != nullptr) return current;
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, Describe(name));
  auto index = OpenTokenFile(TokenPath(name), manifest);
  if (!index.ok()) {
    AKIN_ASSIGN_OR_RETURN(Rows rows, ReadRows(RowPath(name), manifest));
    index = Index::Build(manifest.definition, std::move(rows), work);
    AKIN_RETURN_IF_ERROR(index.status());
    // Readers may race here, with equal files. A full or read-only disk only slows the next start.
    const Draft tokens(TokenPath(name));
    if (WriteTokenFile(tokens.path(), manifest, **index).ok()) tokens.Publish().IgnoreError();
  }
  Version loaded{manifest.version, *std::move(index)};
  SetCurrent(name, loaded);
  return loaded;
}

absl::StatusOr<Manifest> Store::Publish(const std::string& name, uint64_t version,
                                        Definition definition, Rows rows, const Work& work) {
  const Draft truth(RowPath(name));
  const Draft tokens(TokenPath(name));
  AKIN_ASSIGN_OR_RETURN(Manifest manifest,
                        WriteRowFile(truth.path(), definition, version, rows, work));
  AKIN_ASSIGN_OR_RETURN(auto index, Index::Build(std::move(definition), std::move(rows), work));
  AKIN_RETURN_IF_ERROR(WriteTokenFile(tokens.path(), manifest, *index));

  // The second rename is the commit. Between the two, the token file has the wrong fingerprint.
  AKIN_RETURN_IF_ERROR(tokens.Publish());
  AKIN_RETURN_IF_ERROR(truth.Publish());
  SetCurrent(name, {version, std::move(index)});
  AKIN_RETURN_IF_ERROR(Sync(indexes_ / name));
  return manifest;
}

}  // namespace akin
