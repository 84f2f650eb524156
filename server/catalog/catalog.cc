#include "server/catalog/catalog.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/out_of_memory.h"
#include "base/status.h"
#include "server/catalog/directory.h"
#include "server/catalog/managed_index.h"
#include "server/catalog/sync_worker.h"

namespace akin {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// How long readiness waits for indexes that are built to catch up with their sources.
constexpr auto kCatchUpWait = 2s;
// Outside a server, a table that failed to answer is not asked again for this long.
constexpr auto kRetryDelay = 30s;
// How often a server looks for triggers that no index needs.
constexpr auto kCleaningPeriod = 1min;

}  // namespace

struct IndexCatalog::Entry {
  Entry(const CatalogContext& context, const std::string& name, bool declared)
      : index(context, name, declared) {}

  ManagedIndex index;
  std::atomic<Clock::time_point> may_retry;

  std::mutex report_mutex;
  absl::Status reported;

  std::mutex worker_mutex;
  std::optional<SyncWorker> worker;
};

absl::StatusOr<std::unique_ptr<IndexCatalog>> IndexCatalog::Open(CatalogOptions options) {
  for (const auto& [name, source] : options.sources) {
    AKIN_RETURN_IF_ERROR(At(fmt::format("the source \"{}\"", name), Sources::Validate(source)));
  }
  // A directory that was never written to has nothing to lock, and nothing to catch up on.
  const File handover = options.access == Store::Access::kRead
                            ? LockHandover(options.data_dir).value_or(nullptr)
                            : nullptr;
  AKIN_ASSIGN_OR_RETURN(auto store, Store::Open(options.data_dir, options.access, options.store));
  std::unique_ptr<IndexCatalog> catalog(new IndexCatalog(std::move(options), std::move(store)));
  if (catalog->options_.access != Store::Access::kServe) return catalog;
  for (const auto& declaration : catalog->options_.declared) {
    const std::string& name = declaration.name();
    AKIN_RETURN_IF_ERROR(
        At(fmt::format("the index \"{}\"", name), catalog->Find(name).index.Check(declaration)));
  }
  return catalog;
}

IndexCatalog::IndexCatalog(CatalogOptions options, std::unique_ptr<Store> store)
    : options_(std::move(options)),
      store_(std::move(store)),
      sources_(options_.sources, /*only_named=*/options_.access == Store::Access::kServe),
      ledger_(options_.data_dir) {
  if (options_.access != Store::Access::kServe) inherited_ = ledger_.Entries();
}

IndexCatalog::~IndexCatalog() {
  cleaner_.reset();
  for (const auto& [name, entry] : entries_) {
    if (entry->worker) entry->worker->Stop();
  }
  // A command does this last, since it may have been given the table's password, or have created
  // the index that needs the triggers.
  RemoveUnusedTriggers(inherited_, {});
  SavePreviews();
}

std::set<std::string> IndexCatalog::Names() const {
  const std::vector<std::string> stored = store_->Names();
  std::set<std::string> names(stored.begin(), stored.end());
  for (const auto& declaration : options_.declared) names.insert(declaration.name());
  return names;
}

void IndexCatalog::Start() {
  started_ = Clock::now();
  for (const std::string& name : Names()) UpdateWorker(Find(name));
  cleaner_.emplace([this, due = started_](const std::function<bool()>& stopping) mutable {
    if (Clock::now() < due) return;
    RemoveUnusedTriggers(ledger_.Entries(), {.cancelled = stopping});
    due = Clock::now() + kCleaningPeriod;
  });
}

bool IndexCatalog::Ready() {
  const bool may_wait = Clock::now() - started_ < kCatchUpWait;
  const std::scoped_lock lock(mutex_);
  return std::ranges::all_of(entries_, [&](const auto& named) {
    const std::scoped_lock worker_mutex(named.second->worker_mutex);
    const std::optional<SyncWorker>& worker = named.second->worker;
    // A damaged index whose source cannot replace it must not keep the others from serving.
    const ManagedIndex& index = named.second->index;
    if (index.damaged() && !index.sync_status().problem().ok()) return true;
    return !worker || (worker->reconciled() && (worker->tried() || !may_wait));
  });
}

absl::StatusOr<Store::Version> IndexCatalog::Get(const std::string& name, const Work& work) {
  if (options_.access == Store::Access::kServe) return store_->Get(name, work);
  const absl::StatusOr<Manifest> manifest = store_->Describe(name);
  if (!manifest.ok() || !SourceBinding::Of(*manifest).maintained()) return store_->Get(name, work);
  Entry& entry = Find(name);
  AKIN_ASSIGN_OR_RETURN(Store::Version version, CatchUp(entry, work));
  ReportProblem(entry);
  return version;
}

absl::StatusOr<v1::Index> IndexCatalog::Describe(const std::string& name, const Work& work) {
  absl::StatusOr<Manifest> manifest = store_->Describe(name);
  if (absl::IsNotFound(manifest.status()) && DeclarationOf(name) != nullptr) {
    return Error(manifest.status().code(), "the index \"{}\" is not built yet. {}", name,
                 std::string(Find(name).index.sync_status().problem().message()));
  }
  AKIN_RETURN_IF_ERROR(manifest.status());
  Entry& entry = Find(name);
  if (options_.access != Store::Access::kServe && SourceBinding::Of(*manifest).maintained()) {
    if (const absl::StatusOr<Store::Version> version = CatchUp(entry, work); version.ok()) {
      manifest->version = version->number;
      manifest->row_count = version->index->size();
      manifest->entity_count = version->resolution.entity_count();
      manifest->definition.profiles = version->index->definition().profiles;
    }
  }
  return entry.index.Describe(*manifest);
}

std::optional<double> IndexCatalog::LagSeconds(const std::string& name) {
  const SourceBinding binding = SourceBinding::Of(store_->Describe(name).value_or(Manifest()));
  if (!binding.has_upkeep()) return std::nullopt;
  return Find(name).index.sync_status().Lag(binding.checkpoint).count();
}

absl::Status IndexCatalog::Change(const std::string& name,
                                  absl::FunctionRef<absl::Status(ManagedIndex&)> change) {
  Entry& entry = Find(name);
  absl::Status status = change(entry.index);
  if (options_.access == Store::Access::kServe) UpdateWorker(entry);
  return status;
}

absl::StatusOr<Decided> IndexCatalog::Decide(const std::string& name,
                                             std::span<const Decision> decisions,
                                             bool forget_own_only, const Work& work) {
  AKIN_RETURN_IF_ERROR(Get(name, work).status());
  return store_->Decide(name, decisions, forget_own_only, work);
}

absl::Status IndexCatalog::Keep(const std::string& name, const Definition& asked,
                                std::span<const KeptAnswer> answers, const Work& work) {
  return store_->Keep(name, asked, answers, work);  // The lookup has caught up.
}

absl::Status IndexCatalog::OpenScratchFile(AtomicFile& file) const {
  return file.Open(std::filesystem::path(options_.data_dir) / "indexes" / "transfer",
                   {.mode = AtomicFile::kPrivate, .named = true});
}

IndexCatalog::Entry& IndexCatalog::Find(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Entry>& entry = entries_[name];
  if (entry == nullptr) {
    entry = std::make_unique<Entry>(
        CatalogContext{*store_, sources_, ledger_, options_.data_dir, options_.access}, name,
        DeclarationOf(name) != nullptr);
  }
  return *entry;
}

const v1::CreateIndexRequest::Start* IndexCatalog::DeclarationOf(const std::string& name) const {
  const auto found = std::ranges::find_if(
      options_.declared, [&](const auto& declaration) { return declaration.name() == name; });
  return found == options_.declared.end() ? nullptr : &*found;
}

void IndexCatalog::UpdateWorker(Entry& entry) {
  const std::scoped_lock worker_mutex(entry.worker_mutex);
  const auto* const declaration = DeclarationOf(entry.index.name());
  const absl::StatusOr<Manifest> manifest = store_->Describe(entry.index.name());
  // An index that cannot be read just now keeps its worker, since it may need one.
  const bool followed = manifest.ok() ? SourceBinding::Of(*manifest).has_upkeep()
                                      : !absl::IsNotFound(manifest.status()) &&
                                            !absl::IsInvalidArgument(manifest.status());
  if (declaration == nullptr && !followed) {
    entry.worker.reset();
  } else if (!entry.worker) {
    entry.worker.emplace(entry.index, declaration, options_.store.threads,
                         [this, &entry] { ReportProblem(entry); });
  }
}

absl::StatusOr<Store::Version> IndexCatalog::CatchUp(Entry& entry, const Work& work) {
  if (Clock::now() >= entry.may_retry.load()) {
    absl::Status status;
    if (options_.access == Store::Access::kRead) {
      absl::StatusOr<Store::Version> version = entry.index.Preview(work);
      if (version.ok()) return version;
      status = version.status();
    } else {
      status = entry.index.SyncIfDue(work);
    }
    if (absl::IsUnavailable(status)) entry.may_retry = Clock::now() + kRetryDelay;
  }
  return store_->Get(entry.index.name(), work);
}

void IndexCatalog::ReportProblem(Entry& entry) const {
  const std::scoped_lock report_mutex(entry.report_mutex);
  const absl::Status problem = entry.index.sync_status().problem();
  if (std::exchange(entry.reported, problem) == problem || !options_.on_problem) return;
  const std::string& name = entry.index.name();
  options_.on_problem(
      name, At(fmt::format("the index \"{}\" is out of step with its source", name), problem));
}

void IndexCatalog::RemoveUnusedTriggers(const std::vector<LedgerEntry>& candidates,
                                        const Work& work) {
  for (const LedgerEntry& entry : candidates) {
    const std::string& name = entry.index;
    const absl::Status status =
        CatchOutOfMemory([&] { return Find(name).index.UnsubscribeIfUnused(entry.binding, work); });
    if (status.ok() || absl::IsCancelled(status) || !options_.on_problem) continue;
    options_.on_problem(
        name,
        Error(status.code(),
              "cannot remove the triggers that the index \"{}\" no longer needs: {} akin will "
              "try again, unless you delete {}.",
              name, std::string(status.message()), ledger_.PathOf(name, entry.binding).native()));
  }
}

// Without this, each reader would have more to catch up on, and the change table would only grow.
// A failure loses nothing, as the next reader sees the same changes.
void IndexCatalog::SavePreviews() {
  std::vector<std::string> behind;
  for (const auto& [name, entry] : entries_) {
    if (entry->index.previewed_changes()) behind.push_back(name);
  }
  if (behind.empty()) return;
  entries_.clear();
  const absl::StatusOr<File> handover = LockHandover(options_.data_dir);
  store_.reset();
  if (!handover.ok()) return;
  const auto writer = Store::Open(options_.data_dir, Store::Access::kWrite, options_.store);
  if (!writer.ok()) return;
  const CatalogContext context{**writer, sources_, ledger_, options_.data_dir,
                               Store::Access::kWrite};
  for (const std::string& name : behind) {
    ManagedIndex(context, name, /*declared=*/false)
        .SyncIfDue({options_.store.threads})
        .IgnoreError();
  }
}

}  // namespace akin
