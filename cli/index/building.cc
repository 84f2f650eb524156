#include <utility>

#include "base/status.h"
#include "cleanse/entities/merge_rules.h"
#include "cleanse/run/comparison.h"
#include "cleanse/run/kinds.h"
#include "cli/index/reference.h"
#include "cli/index/subcommands.h"
#include "cli/index/watch.h"

namespace akin::cli {
namespace {

const char* const kKeyHelp = "The column that identifies a row: never blank, never repeated.";

void TellBuilt(Session& session, const auto& reply) {
  TellOutcome(session, "stored", reply.index(), reply.notes());
  session.notes += cleanse::KindsNote(reply.index().definition(), reply.index().kinds());
}

// --entities and --keep.
class EntityFlags {
 public:
  explicit EntityFlags(Command command) : rules_(command) {
    command.Bind({"--entities", "", "Also groups the rows into entities, and keeps them current."},
                 on_);
  }

  absl::Status ApplyTo(v1::Definition& definition) const {
    if (on_) definition.set_entities(true);
    if (rules_.given() && !definition.entities()) return Invalid("--keep needs --entities.");
    return rules_.ApplyTo(*definition.mutable_merge_rules());
  }

 private:
  cleanse::MergeFlags rules_;
  bool on_ = false;
};

class Create : IndexCommand {
 public:
  explicit Create(Command command)
      : IndexCommand(command, "Letters, digits, - and _."),
        comparison_(command),
        entities_(command),
        reference_(command, "The rows to store."),
        upkeep_(command, *v1::Upkeep::descriptor()) {
    command.Bind({"--key", "COL", kKeyHelp, /*required=*/true}, key_);
    connection_.OfferThreads(command);
  }

  absl::Status Run() {
    if (!reference_.given()) return Invalid("name the rows to store with --reference TABLE.");
    v1::CreateIndexRequest::Start start;
    start.set_name(name_);
    start.mutable_definition()->set_key(key_);
    AKIN_RETURN_IF_ERROR(entities_.ApplyTo(*start.mutable_definition()));
    AKIN_RETURN_IF_ERROR(upkeep_.ApplyTo(*start.mutable_upkeep()));
    AKIN_RETURN_IF_ERROR(reference_.Open(connection_, comparison_.columns().references()));
    AKIN_RETURN_IF_ERROR(reference_.CheckCanKeepUp(start.upkeep()));
    AKIN_RETURN_IF_ERROR(comparison_.Shape(*start.mutable_definition(), reference_.reader()));
    if (reference_.source()) *start.mutable_source() = *reference_.source();
    DeferredInterrupt interrupt;
    if (connection_.embedded() && start.upkeep().maintain()) interrupt.Begin();
    return connection_.Use(Stored::kCreated, [&](const Client& client) {
      const auto reply =
          client.admin().CreateIndex(start, reference_.rows(), Showing(session_.progress));
      if (reply.ok()) TellBuilt(session_, *reply);
      return Locate(reply.status(), nullptr, reference_.reader());
    });
  }

 private:
  std::string key_;
  Comparison comparison_;
  EntityFlags entities_;
  Reference reference_;
  Flags upkeep_;
};

class Rebuild : IndexCommand {
 public:
  explicit Rebuild(Command command)
      : IndexCommand(command),
        comparison_(command),
        entities_(command),
        reference_(command, "New rows. Default: the stored ones."),
        options_(command, *v1::RebuildIndexRequest::Start::descriptor(),
                 {"name", "definition", "replace_rows", "source", "upkeep"}),
        upkeep_(command, *v1::Upkeep::descriptor()) {
    command.Bind({"--no-upkeep", "", "Ends --maintain or --sync-seconds."}, no_upkeep_);
    command.Bind({"--no-entities", "", "Ends --entities."}, no_entities_);
    command.Bind({"--key", "COL", kKeyHelp}, key_);
    connection_.OfferThreads(command);
  }

  absl::Status Run() {
    start_.set_name(name_);
    AKIN_RETURN_IF_ERROR(options_.ApplyTo(start_));
    const std::string upkeep = upkeep_.AnyGiven();
    if (no_upkeep_ && !upkeep.empty()) return Invalid("give {} or --no-upkeep, not both.", upkeep);
    if (no_upkeep_ || !upkeep.empty()) {
      AKIN_RETURN_IF_ERROR(upkeep_.ApplyTo(*start_.mutable_upkeep()));
    }
    DeferredInterrupt interrupt;
    return connection_.Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      AKIN_ASSIGN_OR_RETURN(const v1::Index old, client.admin().GetIndex(name_));
      AKIN_RETURN_IF_ERROR(Plan(old));
      if (connection_.embedded() && (old.upkeep().maintain() || start_.upkeep().maintain())) {
        interrupt.Begin();
      }
      const auto reply =
          client.admin().RebuildIndex(start_, reference_.rows(), Showing(session_.progress));
      if (reply.ok()) TellBuilt(session_, *reply);
      return Locate(reply.status(), nullptr, reference_.reader());
    });
  }

 private:
  absl::Status Plan(const v1::Index& old) {
    v1::Definition& definition = *start_.mutable_definition() = old.definition();
    if (!key_.empty()) definition.set_key(key_);
    if (no_entities_) {
      definition.clear_entities();
      definition.clear_merge_rules();
    }
    AKIN_RETURN_IF_ERROR(entities_.ApplyTo(definition));
    if (no_entities_ && definition.entities()) {
      return Invalid("give --entities or --no-entities, not both.");
    }
    std::vector<std::string> expected = comparison_.columns().references();
    expected.push_back(definition.key());
    AKIN_RETURN_IF_ERROR(reference_.Open(connection_, std::move(expected)));
    AKIN_RETURN_IF_ERROR(reference_.CheckCanKeepUp(start_.upkeep()));
    if (reference_.source()) *start_.mutable_source() = *reference_.source();
    start_.set_replace_rows(reference_.reader() != nullptr);
    return comparison_.Shape(definition, reference_.reader());
  }

  v1::RebuildIndexRequest::Start start_;
  std::string key_;
  bool no_upkeep_ = false;
  bool no_entities_ = false;
  Comparison comparison_;
  EntityFlags entities_;
  Reference reference_;
  Flags options_;
  Flags upkeep_;
};

}  // namespace

void AddBuilding(Command index) {
  index.Add<Create>({"create",
                     "Store a reference table with its index.",
                     {kCreateExample,
                      "akin index create customers --reference sqlite:crm.db#customers --key id "
                      "--on name --maintain --data-dir data"}});
  index.Add<Rebuild>({"rebuild",
                      "Give an index new rows or options. With --on, comparing starts afresh.",
                      {"akin index rebuild customers --reference customers.csv --data-dir data",
                       "akin index rebuild customers --synonyms companies --data-dir data"}});
}

}  // namespace akin::cli
