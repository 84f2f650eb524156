#include "server/catalog/catalog.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/status.h"
#include "server/catalog/directory.h"
#include "server/catalog/sync_worker.h"
#include "server/catalog/managed_index.h"

namespace akin {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// How long readiness waits for indexes that are built to hear from their sources.
constexpr auto kMomentToCatchUp = 2s;
// Outside a server, a table that failed to answer is not asked again for this long.
constexpr auto kRestAfterFailure = 30s;

}  // namespace

struct Keeper::Entry {
  Entry(const Surroundings& around, const std::string& name, bool declared)
      : index(around, name, declared) {}

  KeptIndex index;
  std::atomic<Clock::time_point> may_retry;

  std::mutex announcing;
  absl::Status announced;

  std::mutex reviewing;
  std::optional<Follower> follower;
};

absl::StatusOr<std::unique_ptr<Keeper>> Keeper::Open(KeeperOptions options) {
  for (const auto& [name, source] : options.sources) {
    AKIN_RETURN_IF_ERROR(At(fmt::format("the source \"{}\"", name), Sources::Validate(source)));
  }
  // A directory that was never written to has no doorway, and nothing to catch up on.
  const File doorway = options.access == Store::Access::kRead
                           ? EnterDoorway(options.data_dir).value_or(nullptr)
                           : nullptr;
  AKIN_ASSIGN_OR_RETURN(auto store, Store::Open(options.data_dir, options.access, options.store));
  std::unique_ptr<Keeper> keeper(new Keeper(std::move(options), std::move(store)));
  if (keeper->options_.access != Store::Access::kServe) return keeper;
  for (const auto& declaration : keeper->options_.declared) {
    const std::string& name = declaration.name();
    AKIN_RETURN_IF_ERROR(
        At(fmt::format("the index \"{}\"", name), keeper->Find(name).index.Check(declaration)));
  }
  return keeper;
}

Keeper::Keeper(KeeperOptions options, std::unique_ptr<Store> store)
    : options_(std::move(options)),
      store_(std::move(store)),
      sources_(options_.sources, /*only_named=*/options_.access == Store::Access::kServe) {}

Keeper::~Keeper() {
  for (const auto& [name, entry] : entries_) {
    if (entry->follower) entry->follower->Stop();
  }
  SavePreviews();
}

std::set<std::string> Keeper::Names() const {
  const std::vector<std::string> stored = store_->Names();
  std::set<std::string> names(stored.begin(), stored.end());
  for (const auto& declaration : options_.declared) names.insert(declaration.name());
  return names;
}

void Keeper::Start() {
  started_ = Clock::now();
  for (const std::string& name : Names()) Review(Find(name));
}

bool Keeper::Ready() {
  const bool patient = Clock::now() - started_ < kMomentToCatchUp;
  const std::scoped_lock lock(mutex_);
  return std::ranges::all_of(entries_, [&](const auto& named) {
    const std::scoped_lock reviewing(named.second->reviewing);
    const std::optional<Follower>& follower = named.second->follower;
    // A damaged index whose source cannot replace it must not keep the others from serving.
    const KeptIndex& index = named.second->index;
    if (index.damaged() && !index.standing().problem().ok()) return true;
    return !follower || (follower->established() && (follower->tried() || !patient));
  });
}

absl::StatusOr<Store::Version> Keeper::Get(const std::string& name, const Work& work) {
  if (options_.access == Store::Access::kServe) return store_->Get(name, work);
  const absl::StatusOr<Manifest> manifest = store_->Describe(name);
  if (!manifest.ok() || !Binding::Of(*manifest).maintained()) return store_->Get(name, work);
  Entry& entry = Find(name);
  AKIN_ASSIGN_OR_RETURN(Store::Version version, CatchUp(entry, work));
  Announce(entry);
  return version;
}

absl::StatusOr<v1::Index> Keeper::Describe(const std::string& name, const Work& work) {
  absl::StatusOr<Manifest> manifest = store_->Describe(name);
  if (absl::IsNotFound(manifest.status()) && DeclarationOf(name) != nullptr) {
    return Error(manifest.status().code(), "the index \"{}\" is not built yet. {}", name,
                 std::string(Find(name).index.standing().problem().message()));
  }
  AKIN_RETURN_IF_ERROR(manifest.status());
  Entry& entry = Find(name);
  if (options_.access != Store::Access::kServe && Binding::Of(*manifest).maintained()) {
    if (const absl::StatusOr<Store::Version> version = CatchUp(entry, work); version.ok()) {
      manifest->version = version->number;
      manifest->row_count = version->index->size();
    }
  }
  return entry.index.Describe(*manifest);
}

std::optional<double> Keeper::LagSeconds(const std::string& name) {
  const Binding binding = Binding::Of(store_->Describe(name).value_or(Manifest()));
  if (!binding.has_upkeep()) return std::nullopt;
  return Find(name).index.standing().Lag(binding.bookmark).count();
}

absl::Status Keeper::Change(const std::string& name,
                            absl::FunctionRef<absl::Status(KeptIndex&)> change) {
  Entry& entry = Find(name);
  absl::Status status = change(entry.index);
  if (options_.access == Store::Access::kServe) Review(entry);
  return status;
}

std::filesystem::path Keeper::DraftStem() const {
  return std::filesystem::path(options_.data_dir) / "indexes" / "transfer";
}

Keeper::Entry& Keeper::Find(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Entry>& entry = entries_[name];
  if (entry == nullptr) {
    entry =
        std::make_unique<Entry>(Surroundings{*store_, sources_, options_.data_dir, options_.access},
                                name, DeclarationOf(name) != nullptr);
  }
  return *entry;
}

const v1::CreateIndexRequest::Start* Keeper::DeclarationOf(const std::string& name) const {
  const auto found = std::ranges::find_if(
      options_.declared, [&](const auto& declaration) { return declaration.name() == name; });
  return found == options_.declared.end() ? nullptr : &*found;
}

void Keeper::Review(Entry& entry) {
  const std::scoped_lock reviewing(entry.reviewing);
  const auto* const declaration = DeclarationOf(entry.index.name());
  const absl::StatusOr<Manifest> manifest = store_->Describe(entry.index.name());
  // One that cannot be read just now is followed until it is known to need no upkeep.
  const bool followed = manifest.ok() ? Binding::Of(*manifest).has_upkeep()
                                      : !absl::IsNotFound(manifest.status()) &&
                                            !absl::IsInvalidArgument(manifest.status());
  if (declaration == nullptr && !followed) {
    entry.follower.reset();
  } else if (!entry.follower) {
    entry.follower.emplace(entry.index, declaration, options_.store.threads,
                           [this, &entry] { Announce(entry); });
  }
}

absl::StatusOr<Store::Version> Keeper::CatchUp(Entry& entry, const Work& work) {
  if (Clock::now() >= entry.may_retry.load()) {
    absl::Status status;
    if (options_.access == Store::Access::kRead) {
      absl::StatusOr<Store::Version> version = entry.index.Preview(work);
      if (version.ok()) return version;
      status = version.status();
    } else {
      status = entry.index.Tend(work);
    }
    if (absl::IsUnavailable(status)) entry.may_retry = Clock::now() + kRestAfterFailure;
  }
  return store_->Get(entry.index.name(), work);
}

void Keeper::Announce(Entry& entry) const {
  const std::scoped_lock announcing(entry.announcing);
  const absl::Status problem = entry.index.standing().problem();
  if (std::exchange(entry.announced, problem) == problem || !options_.on_problem) return;
  const std::string& name = entry.index.name();
  options_.on_problem(
      name, At(fmt::format("the index \"{}\" is out of step with its source", name), problem));
}

// Without this, each reader would have more to catch up on, and the change table would only grow.
// A failure loses nothing, as the next reader sees the same changes.
void Keeper::SavePreviews() {
  std::vector<std::string> behind;
  for (const auto& [name, entry] : entries_) {
    if (entry->index.previewed_changes()) behind.push_back(name);
  }
  if (behind.empty()) return;
  entries_.clear();
  const absl::StatusOr<File> doorway = EnterDoorway(options_.data_dir);
  store_.reset();
  if (!doorway.ok()) return;
  const auto writer = Store::Open(options_.data_dir, Store::Access::kWrite, options_.store);
  if (!writer.ok()) return;
  const Surroundings around{**writer, sources_, options_.data_dir, Store::Access::kWrite};
  for (const std::string& name : behind) {
    KeptIndex(around, name, /*declared=*/false).Tend({options_.store.threads}).IgnoreError();
  }
}

}  // namespace akin
