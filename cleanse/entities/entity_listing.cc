#include <cstdint>
#include <utility>

#include "absl/strings/numbers.h"
#include "base/status.h"
#include "cleanse/entities/listing.h"
#include "cleanse/entities/merge_rules.h"
#include "cleanse/report/text.h"
#include "cleanse/run/flags.h"
#include "cleanse/run/input.h"
#include "client/client.h"
#include "proto/cells.h"

namespace akin::cleanse {
namespace {

class EntityListing final : public Listing {
 public:
  EntityListing(Parameters& parameters, Output& output)
      : Listing(parameters, output), rules_(parameters) {
    parameters.Bind({"--merge", "", "Gives one merged row for each entity."}, merge_);
    parameters.Bind({"--entity", "ID", "Only this entity. An old id leads to its successor."},
                    entity_);
    parameters.Bind({"--key", "KEY", "Only the entity of the row with this key."}, key_);
    parameters.Bind(
        {"--since", "VERSION",
         "Gives the log instead: each row's change of entity after this version of the\n"
         "index. From 0, it is the whole log."},
        since_);
  }

  std::string Summary() const override { return summary_; }

 private:
  absl::Status List(const Client& client, const std::string& index) override {
    const int choices = !entity_.empty() + !key_.empty() + !since_.empty();
    if (choices > 1) return Invalid("give only one of --entity, --key and --since.");
    if (merge_ && !since_.empty()) return Invalid("give --merge or --since, not both.");
    if (rules_.given() && (!merge_ || choices > 0)) {
      return Invalid("--keep is for --merge of all the entities.");
    }
    if (!since_.empty()) return ListEvents(client.entities(), index);
    return choices > 0 ? ListOne(client.entities(), index) : ListAll(client.entities(), index);
  }

  absl::Status ListAll(const EntityClient& client, const std::string& index) {
    v1::ListEntitiesRequest request;
    request.set_name(index);
    request.set_merge(merge_);
    AKIN_RETURN_IF_ERROR(rules_.ApplyTo(*request.mutable_merge_rules()));
    uint64_t version = 0;
    uint64_t entities = 0;
    uint64_t members = 0;
    uint64_t last = 0;
    AKIN_RETURN_IF_ERROR(client.ListEntities(request, [&](const auto& part) -> absl::Status {
      if (!is_open()) {
        version = part.version();
        AKIN_RETURN_IF_ERROR(OpenRows(part.header()));
      }
      for (const v1::EntityRow& row : part.rows()) {
        entities += std::exchange(last, row.entity()) != row.entity();
        members += merge_ ? row.size() : 1;
        AKIN_RETURN_IF_ERROR(WriteRow(row.entity(), row.size(), row.row()));
      }
      return absl::OkStatus();
    }));
    summary_ = fmt::format("{} in {}, at version {}.", Count(members, "row"),
                           Count(entities, "entity"), version);
    return absl::OkStatus();
  }

  absl::Status ListOne(const EntityClient& client, const std::string& index) {
    uint64_t id = 0;
    if (key_.empty() && (!absl::SimpleAtoi(entity_, &id) || id == 0)) {
      return Invalid("--entity: give a number from the column _Entity, not \"{}\".", entity_);
    }
    AKIN_RETURN_IF_ERROR(CheckTyped("--key", key_));
    v1::GetEntityRequest request;
    request.set_name(index);
    request.set_entity(id);
    request.set_key(key_);
    AKIN_ASSIGN_OR_RETURN(const v1::GetEntityResponse entity, client.GetEntity(request));
    summary_ = fmt::format("entity {} has {}.", entity.entity(), Count(entity.size(), "row"));
    if (id != 0 && id != entity.entity()) {
      summary_ += fmt::format(" Entity {} was merged into it.", id);
    }
    AKIN_RETURN_IF_ERROR(OpenRows(entity.header()));
    if (merge_) return WriteRow(entity.entity(), entity.size(), entity.merged());
    for (const v1::Row& row : entity.rows()) {
      AKIN_RETURN_IF_ERROR(WriteRow(entity.entity(), entity.size(), row));
    }
    if (rows() < entity.size()) summary_ += " Only the list of all the entities has them all.";
    return absl::OkStatus();
  }

  absl::Status ListEvents(const EntityClient& client, const std::string& index) {
    uint64_t version = 0;
    if (!absl::SimpleAtoi(since_, &version)) {
      return Invalid("--since: give a version of the index, or 0, not \"{}\".", since_);
    }
    v1::ListEventsRequest request;
    request.set_name(index);
    request.set_since(version);
    AKIN_RETURN_IF_ERROR(client.ListEvents(request, [&](const auto& part) -> absl::Status {
      if (!is_open()) {
        version = part.version();
        AKIN_RETURN_IF_ERROR(Open({{"_Version", CellType::kCount},
                                   {"_Event"},
                                   {"_Key"},
                                   {"_Entity", CellType::kCount},
                                   {"_Former_entity", CellType::kCount}}));
      }
      for (const v1::Event& event : part.events()) AKIN_RETURN_IF_ERROR(WriteEvent(event));
      return absl::OkStatus();
    }));
    summary_ =
        fmt::format("{}. For what follows, give --since {}.", Count(rows(), "event"), version);
    return absl::OkStatus();
  }

  absl::Status OpenRows(const google::protobuf::RepeatedPtrField<std::string>& header) {
    std::vector<Output::Column> columns = {{"_Entity", CellType::kCount}};
    if (merge_) columns.push_back({"_size", CellType::kCount});
    for (const std::string& name : header) columns.push_back({.name = name, .is_users = true});
    return Open(std::move(columns));
  }

  absl::Status WriteRow(uint64_t entity, uint32_t size, const v1::Row& row) {
    const std::string id = std::to_string(entity);
    const std::string members = std::to_string(size);
    cells_ = {id};
    if (merge_) cells_.push_back(members);
    AppendCells(row.values(), row.nulls(), cells_);
    return Write(cells_);
  }

  absl::Status WriteEvent(const v1::Event& event) {
    const std::string version = std::to_string(event.version());
    const std::string type = EnumText(*v1::Event::Type_descriptor(), event.type());
    const std::string entity = std::to_string(event.entity());
    const std::string former = std::to_string(event.former_entity());
    cells_ = {version, type, event.key(), event.entity() == 0 ? kNull : entity,
              event.former_entity() == 0 ? kNull : former};
    return Write(cells_);
  }

  MergeFlags rules_;
  bool merge_ = false;
  std::string entity_;
  std::string key_;
  std::string since_;

  std::vector<std::string_view> cells_;
  std::string summary_;
};

}  // namespace

std::unique_ptr<Listing> NewEntityListing(Parameters& parameters, Output& output) {
  return std::make_unique<EntityListing>(parameters, output);
}

}  // namespace akin::cleanse
