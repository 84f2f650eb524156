#include <vector>

#include "base/names.h"
#include "base/status.h"
#include "server/catalog/managed_index.h"
#include "server/service/replies.h"
#include "server/service/requests.h"

namespace akin {
namespace {

// A definition, and the rows for it unless they are the stored ones.
struct Material {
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

// The columns that a source must have.
std::vector<std::string> Needed(const v1::Definition& wanted) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& name) {
    if (!name.empty() && !FindName(names, name)) names.push_back(name);
  };
  for (const v1::Column& column : wanted.columns()) add(column.name());
  add(wanted.key());
  return names;
}

absl::StatusOr<Material> FromSource(Feed& feed, Binding& binding, const v1::Definition& wanted,
                                    BadRows bad_rows, const Errand& errand) {
  Material material;
  AKIN_ASSIGN_OR_RETURN(material.whole,
                        feed.Read(binding, Needed(wanted), Tether::Columns::kAll, errand));
  AKIN_ASSIGN_OR_RETURN(material.definition, WithHeader(wanted, material.whole.header));
  material.rows = std::move(material.whole.rows);
  if (!binding.maintained()) return material;
  if (bad_rows == BadRows::kLeaveOut) {
    std::vector<std::string> absent;
    binding.bookmark.left_out.Screen(material.definition, *material.rows, absent);
  } else {
    AKIN_RETURN_IF_ERROR(material.whole.Locate(CheckValues(material.definition, *material.rows)));
  }
  return material;
}

// All but the calibration, which a caller does not give.
bool Agree(Definition wanted, const Definition& stored) {
  wanted.calibration = stored.calibration;
  return wanted == stored;
}

OnStage Reporting(const Errand& errand) {
  return [&errand](Stage stage) { errand.Begin(ToProto(stage)); };
}

absl::StatusOr<Rows> NoUpload(const Definition& /*definition*/) {
  return Invalid("source: a declared index needs one.");
}

}  // namespace

absl::StatusOr<Outcome> KeptIndex::Create(const Declaration& start, Upload upload,
                                          const Errand& errand) {
  if (declared_) return DeclaredError();
  return Create(Author::kCaller, start, upload, errand);
}

absl::StatusOr<Outcome> KeptIndex::Rebuild(const v1::RebuildIndexRequest::Start& start,
                                           Upload upload, const Errand& errand) {
  return Rebuild(Author::kCaller, start, upload, errand);
}

absl::StatusOr<Outcome> KeptIndex::Create(Author author, const Declaration& start, Upload upload,
                                          const Errand& errand) {
  const v1::Definition& wanted = start.definition();
  Binding next{.upkeep = start.upkeep(), .key = wanted.key()};
  if (start.has_source()) {
    AKIN_ASSIGN_OR_RETURN(next.source, around_.sources.Admit(start.source()));
  }
  AKIN_RETURN_IF_ERROR(next.Validate());
  Material material;
  AKIN_ASSIGN_OR_RETURN(material.definition,
                        next.source ? WithHeader(wanted, Needed(wanted)) : FromProto(wanted));
  if (!next.source) {
    AKIN_RETURN_IF_ERROR(around_.store.CanCreate(name_, material.definition));
    AKIN_ASSIGN_OR_RETURN(material.rows, upload(material.definition));
  }
  AKIN_ASSIGN_OR_RETURN(const Turn turn, TakeTurn(errand.work));
  AKIN_RETURN_IF_ERROR(around_.store.CanCreate(name_, material.definition));
  return Rebind({}, next, [&]() -> absl::StatusOr<Outcome> {
    if (next.source) {
      // A new replica must come up on a table that the others are following.
      const BadRows bad_rows = author == Author::kCaller ? BadRows::kRefuse : BadRows::kLeaveOut;
      AKIN_ASSIGN_OR_RETURN(material, FromSource(feed_, next, wanted, bad_rows, errand));
    }
    absl::StatusOr<Manifest> manifest =
        around_.store.Create(name_, std::move(material.definition), *std::move(material.rows),
                             errand.work, next.Stored(), Reporting(errand));
    AKIN_RETURN_IF_ERROR(material.whole.Locate(manifest.status()));
    standing_.Reached(next.bookmark);
    return Outcome{{*std::move(manifest)}, material.notes()};
  });
}

absl::StatusOr<Outcome> KeptIndex::Rebuild(Author author,
                                           const v1::RebuildIndexRequest::Start& start,
                                           Upload upload, const Errand& errand) {
  AKIN_ASSIGN_OR_RETURN(Turn turn, TakeTurn(errand.work));
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, around_.store.Describe(name_));
  v1::Definition wanted = start.definition();
  if (!start.has_definition()) ToProto(manifest.definition, wanted);
  const Binding old = Binding::Of(manifest);
  Binding next = old;
  next.key = wanted.key();
  if (start.has_upkeep()) next.upkeep = start.upkeep();
  if (start.has_source()) {
    AKIN_ASSIGN_OR_RETURN(next.source, around_.sources.Admit(start.source()));
  }
  AKIN_RETURN_IF_ERROR(next.Validate());

  const bool rebinds = next.Stored().description != old.Stored().description;
  const bool subscribes = next.maintained() && next.Followed() != old.Followed();
  const bool reads = start.from_source() || start.has_source() || subscribes;
  if (start.replace_rows() && next.maintained()) return MaintainedError();
  if (start.replace_rows() && reads) return Invalid("send rows or read the source, but not both.");
  if (reads && !next.source) return NoSourceError();
  Material material;
  AKIN_ASSIGN_OR_RETURN(material.definition,
                        reads ? WithHeader(wanted, Needed(wanted)) : FromProto(wanted));
  if (declared_ && author == Author::kCaller) {
    const auto definition = WithHeader(wanted, manifest.definition.header);
    if (rebinds || !definition.ok() || !Agree(*definition, manifest.definition)) {
      return DeclaredError();
    }
  }

  std::unique_lock unchangeable(changeable_, std::defer_lock);
  if (subscribes) unchangeable.lock();
  AKIN_ASSIGN_OR_RETURN(Store::Ticket ticket, around_.store.BeginRebuild(name_));
  return Rebind(old, next, [&]() -> absl::StatusOr<Outcome> {
    if (reads) {
      const bool lenient = !subscribes || author == Author::kConfiguration;
      AKIN_ASSIGN_OR_RETURN(
          material,
          FromSource(feed_, next, wanted, lenient ? BadRows::kLeaveOut : BadRows::kRefuse, errand));
    }
    // The upkeep goes on during the build if its changes will fit the new version too.
    const bool same_shape = material.definition.header == manifest.definition.header &&
                            material.definition.key == manifest.definition.key;
    if (!rebinds && (same_shape || !next.has_upkeep())) turn.unlock();
    if (start.replace_rows()) {
      AKIN_ASSIGN_OR_RETURN(material.rows, upload(material.definition));
    }
    if (!next.maintained()) next.bookmark.left_out = {};
    RebuildPlan plan{.definition = std::move(material.definition),
                     .rows = std::move(material.rows),
                     .force = start.force(),
                     .on_stage = Reporting(errand)};
    if (reads || rebinds) plan.source = next.Stored();
    absl::StatusOr<Manifest> rebuilt =
        around_.store.Rebuild(std::move(ticket), std::move(plan), errand.work);
    AKIN_RETURN_IF_ERROR(material.whole.Locate(rebuilt.status()));
    if (reads || rebinds) standing_.Reached(Binding::Of(*rebuilt).bookmark);
    return Outcome{{*std::move(rebuilt)}, material.notes()};
  });
}

absl::Status KeptIndex::Check(const Declaration& declaration) const {
  AKIN_ASSIGN_OR_RETURN(const v1::Source source, around_.sources.Admit(declaration.source()));
  AKIN_RETURN_IF_ERROR((Binding{source, declaration.upkeep()}.Validate()));
  const v1::Definition& wanted = declaration.definition();
  AKIN_ASSIGN_OR_RETURN(const Definition definition, WithHeader(wanted, Needed(wanted)));
  if (const auto stored = around_.store.Describe(name_);
      stored.ok() && !Binding::Of(*stored).source) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "an index of this name was sent its rows, and they would be lost. Declare another "
                 "name, or drop that index first.");
  }
  const absl::Status creatable = around_.store.CanCreate(name_, definition);
  return absl::IsAlreadyExists(creatable) ? absl::OkStatus() : creatable;
}

absl::Status KeptIndex::Renew(const Declaration& declaration, const Work& work) {
  Binding next{.upkeep = declaration.upkeep(), .key = declaration.definition().key()};
  AKIN_ASSIGN_OR_RETURN(next.source, around_.sources.Admit(declaration.source()));
  AKIN_ASSIGN_OR_RETURN(const Turn turn, TakeTurn(work));
  if (!damaged_) return absl::CancelledError();  // It was restored meanwhile.
  AKIN_ASSIGN_OR_RETURN(Material material, FromSource(feed_, next, declaration.definition(),
                                                      BadRows::kLeaveOut, {work}));
  Rows rows = std::move(material.rows).value_or(Rows());
  if (rows.empty()) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "the index is damaged, and its source is empty. Fill that, or restore a backup.");
  }
  AKIN_RETURN_IF_ERROR(material.whole.Locate(
      around_.store
          .Replace(name_, std::move(material.definition), std::move(rows), work, next.Stored())
          .status()));
  standing_.Reached(next.bookmark);
  damaged_ = false;
  return absl::OkStatus();
}

absl::Status KeptIndex::Establish(const Declaration& declaration, const Work& work) {
  const absl::Status status = [&]() -> absl::Status {
    const absl::Status loaded = around_.store.Get(name_, work).status();
    damaged_ = absl::IsDataLoss(loaded);
    if (damaged_) return Renew(declaration, work);
    if (absl::IsNotFound(loaded)) {
      return Create(Author::kConfiguration, declaration, NoUpload, {work}).status();
    }
    AKIN_ASSIGN_OR_RETURN(const Manifest manifest, around_.store.Describe(name_));
    const Binding stored = Binding::Of(manifest);
    const auto definition = WithHeader(declaration.definition(), manifest.definition.header);
    v1::RebuildIndexRequest::Start start;
    *start.mutable_definition() = declaration.definition();
    *start.mutable_upkeep() = declaration.upkeep();
    // New options need only the stored rows, and so no database.
    if (!definition.ok() || definition->key != stored.key || !stored.source ||
        stored.source->name() != declaration.source().name() || !feed_.IsOfPresentTable(stored)) {
      *start.mutable_source() = declaration.source();
    } else if (Agree(*definition, manifest.definition) &&
               stored.upkeep.SerializeAsString() == declaration.upkeep().SerializeAsString()) {
      return absl::OkStatus();
    } else {
      start.mutable_definition()->mutable_header()->Assign(definition->header.begin(),
                                                           definition->header.end());
    }
    return Rebuild(Author::kConfiguration, start, NoUpload, {work}).status();
  }();
  if (!status.ok() && !absl::IsCancelled(status)) standing_.Failed(status);
  return status;
}

}  // namespace akin
