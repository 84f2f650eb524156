// read: the rows of a table or of a query.

#include <optional>

#include "cleanse/expression/mentions.h"
#include "cleanse/job/job.h"
#include "cleanse/job/settings.h"
#include "cleanse/run/input.h"
#include "cleanse/steps/steps.h"
#include "table/open.h"

namespace akin::cleanse {
namespace {

class Read final : public Step {
  std::string Describe(uint64_t row) const override { return reader_->Place(row); }

  absl::Status Open() override {
    settings_.emplace(job().session(), job().folder());
    const TableFlags flags(*settings_);
    const bool detailed = node().kind() == Node::Kind::kMap;
    if (detailed) AKIN_RETURN_IF_ERROR(settings_->Read(node(), {"table", "query"}));
    AKIN_RETURN_IF_ERROR(
        settings_->Translate(OpenTable(detailed ? node()["table"] : node(), flags)));
    set_output(Columns::Of(*reader_));
    return absl::OkStatus();
  }

  absl::Status OpenTable(const Node& name, const TableFlags& flags) {
    AKIN_ASSIGN_OR_RETURN(ReadOptions options, flags.Options());
    AKIN_ASSIGN_OR_RETURN(options.query, node()["query"].TextOr(""));
    AKIN_ASSIGN_OR_RETURN(options.excluded, job().excluded().Texts());
    options.possible = PossibleColumns(job().steps());
    std::string table = "sqlite::memory:";
    set_label("query");
    if (name.given() || options.query.empty()) {
      AKIN_ASSIGN_OR_RETURN(table, job().Input(name, options.query));
      set_label(WithoutPassword(*name.Text()));
    }
    AKIN_ASSIGN_OR_RETURN(reader_, flags.OpenWith(table, std::move(options)));
    return absl::OkStatus();
  }

  absl::Status Finish() override {
    const RowSource rows = AllRowsOf(*reader_, job().session().progress, "finishing");
    while (true) {
      const absl::StatusOr<Cells> row = rows();
      if (!row.ok() || row->empty()) return settings_->Translate(row.status());
      AKIN_RETURN_IF_ERROR(EmitNew(*row));
    }
  }

  std::optional<Settings> settings_;
  std::unique_ptr<TableReader> reader_;
};

}  // namespace

std::unique_ptr<Step> NewRead() { return std::make_unique<Read>(); }

}  // namespace akin::cleanse
