// write: replaces a table's rows, or adds to them.

#include <optional>

#include "cleanse/job/job.h"
#include "cleanse/job/settings.h"
#include "cleanse/run/input.h"
#include "cleanse/steps/steps.h"
#include "table/open.h"

namespace akin::cleanse {
namespace {

class Write final : public Step {
  Role role() const override { return Role::kKeeps; }

  absl::Status Open() override {
    settings_.emplace(job().session(), job().folder());
    return settings_->Translate(OpenTable());
  }

  absl::Status OpenTable() {
    WriteOptions options{.byte_order_mark = job().session().from_excel,
                         .types = input().types,
                         .transactions = &job().transactions()};
    std::string separator;
    settings_->Bind({"--append"}, options.append);
    settings_->Bind({"--overwrite"}, options.overwrite);
    settings_->Bind({"--output-encoding"}, options.encoding);
    settings_->Bind({"--output-separator"}, separator);
    const bool detailed = node().kind() == Node::Kind::kMap;
    if (detailed) AKIN_RETURN_IF_ERROR(settings_->Read(node(), {"table"}));
    AKIN_ASSIGN_OR_RETURN(options.separator, ParseSeparator("--output-separator", separator));

    const Node name = detailed ? node()["table"] : node();
    AKIN_ASSIGN_OR_RETURN(const std::string table, job().Output(name));
    set_label(WithoutPassword(*name.Text()));
    if (table == "-") job().session().progress.Stop();  // It would mix with the rows.
    AKIN_ASSIGN_OR_RETURN(writer_, OpenWriter(table, input().names, std::move(options)));
    return absl::OkStatus();
  }

  absl::Status Push(Cells row) override {
    if (!job().peeking()) AKIN_RETURN_IF_ERROR(settings_->Translate(writer_->Write(row)));
    return Emit(row);
  }

  absl::Status Prepare() override { return writer_->Prepare(); }
  absl::Status Commit() override { return writer_->Commit(); }

  std::optional<Settings> settings_;
  std::unique_ptr<TableWriter> writer_;
};

}  // namespace

std::unique_ptr<Step> NewWrite() { return std::make_unique<Write>(); }

}  // namespace akin::cleanse
