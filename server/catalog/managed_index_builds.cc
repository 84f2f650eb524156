#include <vector>

#include "base/names.h"
#include "base/out_of_memory.h"
#include "base/status.h"
#include "server/catalog/definitions.h"
#include "server/catalog/managed_index.h"

namespace akin {
namespace {

// A definition, and the rows for it unless they are the stored ones.
struct BuildInput {
  Definition definition;
  std::optional<Rows> rows;
  WholeTable whole;

  std::string notes() const { return whole.reader ? whole.reader->origin().notes : ""; }
};

absl::StatusOr<Definition> WithHeader(v1::Definition wanted,
                                      const std::vector<std::string>& header) {
  wanted.mutable_header()->Assign(header.begin(), header.end());
  return FromProto(wanted);
}

// The columns that a source must have. Until it is read they stand in for its header, where one
// such as "first+last" passes for a real column.
std::vector<std::string> Needed(const v1::Definition& wanted) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& name) {
    if (!name.empty() && !FindName(names, name)) names.push_back(name);
  };
  for (const v1::Column& column : wanted.columns()) add(column.name());
  add(wanted.key());
  for (const v1::MergeRule& rule : wanted.merge_rules()) {
    if (rule.column() != "*") add(rule.column());
    add(rule.by());
  }
  return names;
}

absl::StatusOr<BuildInput> FromSource(ChangeFeed& feed, SourceBinding& binding,
                                      const v1::Definition& wanted, BadRows bad_rows,
                                      const TaskContext& task) {
  BuildInput input;
  AKIN_ASSIGN_OR_RETURN(input.whole,
                        feed.Read(binding, Needed(wanted), SourceConnection::Columns::kAll, task));
  AKIN_ASSIGN_OR_RETURN(input.definition, WithHeader(wanted, input.whole.header));
  input.rows = std::move(input.whole.rows);
  if (!binding.maintained()) return input;
  if (bad_rows == BadRows::kSkip) {
    std::vector<std::string> absent;
    binding.checkpoint.rejected.Filter(input.definition, *input.rows, absent);
  } else {
    AKIN_RETURN_IF_ERROR(input.whole.Locate(CheckValues(input.definition, *input.rows)));
  }
  return input;
}

// Ignores the calibration and the detected kinds, which a caller does not give.
bool SameOptions(Definition wanted, const Definition& stored) {
  wanted.calibration = stored.calibration;
  wanted.profiles = stored.profiles;
  return wanted == stored;
}

v1::Progress::Stage StageToProto(BuildStage stage) {
  switch (stage) {
    case BuildStage::kReading:
      return v1::Progress::STAGE_READING;
    case BuildStage::kStoring:
      return v1::Progress::STAGE_STORING;
    case BuildStage::kIndexing:
      return v1::Progress::STAGE_INDEXING;
    case BuildStage::kPublishing:
      break;
  }
  return v1::Progress::STAGE_PUBLISHING;
}

OnStage Reporting(const TaskContext& task) {
  return [&task](BuildStage stage) { task.Begin(StageToProto(stage)); };
}

absl::StatusOr<Rows> NoUpload(const Definition& /*definition*/) {
  return Invalid("source: a declared index needs one.");
}

}  // namespace

absl::StatusOr<ChangeResult> ManagedIndex::Create(const Declaration& start, Upload upload,
                                                  const TaskContext& task) {
  if (declared_) return DeclaredError();
  return Create(Author::kCaller, start, upload, task);
}

absl::StatusOr<ChangeResult> ManagedIndex::Rebuild(const v1::RebuildIndexRequest::Start& start,
                                                   Upload upload, const TaskContext& task) {
  return Rebuild(Author::kCaller, start, upload, task);
}

absl::StatusOr<ChangeResult> ManagedIndex::Create(Author author, const Declaration& start,
                                                  Upload upload, const TaskContext& task) {
  const v1::Definition& wanted = start.definition();
  SourceBinding next{.upkeep = start.upkeep(), .key = wanted.key()};
  if (start.has_source()) {
    AKIN_ASSIGN_OR_RETURN(next.source, context_.sources.ToStored(start.source()));
  }
  AKIN_RETURN_IF_ERROR(next.Validate());
  BuildInput input;
  AKIN_ASSIGN_OR_RETURN(input.definition,
                        next.source ? WithHeader(wanted, Needed(wanted)) : FromProto(wanted));
  if (!next.source) {
    AKIN_RETURN_IF_ERROR(context_.store.CanCreate(name_, input.definition));
    AKIN_ASSIGN_OR_RETURN(input.rows, upload(input.definition));
  }
  AKIN_ASSIGN_OR_RETURN(const SourceLock lock, LockSource(task.work));
  AKIN_RETURN_IF_ERROR(context_.store.CanCreate(name_, input.definition));
  return Rebind({}, next, [&]() -> absl::StatusOr<ChangeResult> {
    if (next.source) {
      // A declared index skips bad rows, so that a new replica can start where the running ones
      // have skipped them.
      const BadRows bad_rows = author == Author::kCaller ? BadRows::kRefuse : BadRows::kSkip;
      AKIN_ASSIGN_OR_RETURN(input, FromSource(feed_, next, wanted, bad_rows, task));
    }
    absl::StatusOr<Manifest> manifest =
        context_.store.Create(name_, std::move(input.definition), *std::move(input.rows), task.work,
                              next.Stored(), Reporting(task));
    AKIN_RETURN_IF_ERROR(input.whole.Locate(manifest.status()));
    sync_status_.MarkSynced(next.checkpoint);
    return ChangeResult{{*std::move(manifest)}, input.notes()};
  });
}

absl::StatusOr<ChangeResult> ManagedIndex::Rebuild(Author author,
                                                   const v1::RebuildIndexRequest::Start& start,
                                                   Upload upload, const TaskContext& task) {
  AKIN_ASSIGN_OR_RETURN(SourceLock lock, LockSource(task.work));
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, context_.store.Describe(name_));
  v1::Definition wanted = start.definition();
  if (!start.has_definition()) ToProto(manifest.definition, wanted);
  const SourceBinding old = SourceBinding::Of(manifest);
  SourceBinding next = old;
  next.key = wanted.key();
  if (start.has_upkeep()) next.upkeep = start.upkeep();
  if (start.has_source()) {
    AKIN_ASSIGN_OR_RETURN(next.source, context_.sources.ToStored(start.source()));
  }
  AKIN_RETURN_IF_ERROR(next.Validate());

  const bool rebinds = next.Stored().description != old.Stored().description;
  const bool subscribes = next.maintained() && next.SubscriptionKey() != old.SubscriptionKey();
  const bool reads = start.from_source() || start.has_source() || subscribes;
  if (start.replace_rows() && next.maintained()) return MaintainedError();
  if (start.replace_rows() && reads) return Invalid("send rows or read the source, but not both.");
  if (reads && !next.source) return NoSourceError();
  BuildInput input;
  AKIN_ASSIGN_OR_RETURN(input.definition,
                        reads ? WithHeader(wanted, Needed(wanted)) : FromProto(wanted));
  if (declared_ && author == Author::kCaller) {
    const auto definition = WithHeader(wanted, manifest.definition.header);
    if (rebinds || !definition.ok() || !SameOptions(*definition, manifest.definition)) {
      return DeclaredError();
    }
  }

  std::unique_lock no_manual_changes(manual_changes_, std::defer_lock);
  if (subscribes) no_manual_changes.lock();
  AKIN_ASSIGN_OR_RETURN(Store::RebuildLock rebuild_lock, context_.store.BeginRebuild(name_));
  return Rebind(old, next, [&]() -> absl::StatusOr<ChangeResult> {
    if (reads) {
      const bool lenient = !subscribes || author == Author::kConfiguration;
      AKIN_ASSIGN_OR_RETURN(input, FromSource(feed_, next, wanted,
                                              lenient ? BadRows::kSkip : BadRows::kRefuse, task));
    }
    // Syncing goes on during the build if its changes will fit the new version too.
    const bool same_shape = input.definition.header == manifest.definition.header &&
                            input.definition.key == manifest.definition.key;
    if (!rebinds && (same_shape || !next.has_upkeep())) lock.unlock();
    if (start.replace_rows()) {
      AKIN_ASSIGN_OR_RETURN(input.rows, upload(input.definition));
    }
    if (!next.maintained()) next.checkpoint.rejected = {};
    // An operator who declares another table means its rows, however few, but not an empty index.
    const bool redeclared = author == Author::kConfiguration && reads && !input.rows->empty() &&
                            next.checkpoint.fingerprint != old.checkpoint.fingerprint;
    RebuildPlan plan{.definition = std::move(input.definition),
                     .rows = std::move(input.rows),
                     .force = start.force() || redeclared,
                     .on_stage = Reporting(task)};
    if (reads || rebinds) plan.source = next.Stored();
    absl::StatusOr<Manifest> rebuilt =
        context_.store.Rebuild(std::move(rebuild_lock), std::move(plan), task.work);
    AKIN_RETURN_IF_ERROR(input.whole.Locate(rebuilt.status()));
    if (reads || rebinds) sync_status_.MarkSynced(SourceBinding::Of(*rebuilt).checkpoint);
    return ChangeResult{{*std::move(rebuilt)}, input.notes()};
  });
}

absl::Status ManagedIndex::Check(const Declaration& declaration) const {
  AKIN_ASSIGN_OR_RETURN(const v1::Source source, context_.sources.ToStored(declaration.source()));
  AKIN_RETURN_IF_ERROR((SourceBinding{source, declaration.upkeep()}.Validate()));
  const v1::Definition& wanted = declaration.definition();
  AKIN_ASSIGN_OR_RETURN(const Definition definition, WithHeader(wanted, Needed(wanted)));
  if (const auto stored = context_.store.Describe(name_);
      stored.ok() && !SourceBinding::Of(*stored).source) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "an index of this name was sent its rows, and they would be lost. Declare another "
                 "name, or drop that index first.");
  }
  const absl::Status creatable = context_.store.CanCreate(name_, definition);
  return absl::IsAlreadyExists(creatable) ? absl::OkStatus() : creatable;
}

absl::Status ManagedIndex::ReplaceDamaged(const Declaration& declaration, const Work& work) {
  SourceBinding next{.upkeep = declaration.upkeep(), .key = declaration.definition().key()};
  AKIN_ASSIGN_OR_RETURN(next.source, context_.sources.ToStored(declaration.source()));
  AKIN_ASSIGN_OR_RETURN(const SourceLock lock, LockSource(work));
  if (!damaged_) return absl::CancelledError();  // It was restored meanwhile.
  context_.ledger.Add(name_, next);
  AKIN_ASSIGN_OR_RETURN(BuildInput input,
                        FromSource(feed_, next, declaration.definition(), BadRows::kSkip, {work}));
  Rows rows = std::move(input.rows).value_or(Rows());
  if (rows.empty()) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "the index is damaged, and its source is empty. Fill that, or restore a backup.");
  }
  AKIN_RETURN_IF_ERROR(input.whole.Locate(
      context_.store
          .Replace(name_, std::move(input.definition), std::move(rows), work, next.Stored())
          .status()));
  sync_status_.MarkSynced(next.checkpoint);
  damaged_ = false;
  return absl::OkStatus();
}

absl::Status ManagedIndex::Reconcile(const Declaration& declaration, const Work& work) {
  const absl::Status status = CatchOutOfMemory([&]() -> absl::Status {
    const absl::Status loaded = context_.store.Get(name_, work).status();
    damaged_ = absl::IsDataLoss(loaded);
    if (damaged_) return ReplaceDamaged(declaration, work);
    if (absl::IsNotFound(loaded)) {
      return Create(Author::kConfiguration, declaration, NoUpload, {work}).status();
    }
    AKIN_ASSIGN_OR_RETURN(const Manifest manifest, context_.store.Describe(name_));
    const SourceBinding stored = SourceBinding::Of(manifest);
    const auto definition = WithHeader(declaration.definition(), manifest.definition.header);
    v1::RebuildIndexRequest::Start start;
    *start.mutable_definition() = declaration.definition();
    *start.mutable_upkeep() = declaration.upkeep();
    // New options need only the stored rows, and so no database.
    if (!definition.ok() || definition->key != stored.key || !stored.source ||
        stored.source->name() != declaration.source().name() || !feed_.IsSameTable(stored)) {
      *start.mutable_source() = declaration.source();
    } else if (SameOptions(*definition, manifest.definition) &&
               stored.upkeep.SerializeAsString() == declaration.upkeep().SerializeAsString()) {
      return absl::OkStatus();
    } else {
      start.mutable_definition()->mutable_header()->Assign(definition->header.begin(),
                                                           definition->header.end());
    }
    return Rebuild(Author::kConfiguration, start, NoUpload, {work}).status();
  });
  if (!status.ok() && !absl::IsCancelled(status)) sync_status_.MarkFailed(status);
  return status;
}

}  // namespace akin
