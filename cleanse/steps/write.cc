// write: replaces a table's rows, or adds to them.

#include <algorithm>
#include <optional>
#include <utility>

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
    options_ = {.byte_order_mark = job().session().from_excel,
                .types = input().types,
                .mode = job().session().output_mode,
                .transactions = &job().transactions()};
    std::string separator;
    settings_->Bind({"--append"}, options_.append);
    settings_->Bind({"--overwrite"}, options_.overwrite);
    settings_->Bind({"--output-encoding"}, options_.encoding);
    settings_->Bind({"--output-separator"}, separator);
    const bool detailed = node().kind() == Node::Kind::kMap;
    if (detailed) AKIN_RETURN_IF_ERROR(settings_->Read(node(), {"table"}));
    AKIN_ASSIGN_OR_RETURN(options_.separator, ParseSeparator("--output-separator", separator));

    const Node name = detailed ? node()["table"] : node();
    AKIN_ASSIGN_OR_RETURN(table_, job().Output(name));
    set_label(WithoutPassword(*name.Text()));
    if (table_ == "-") job().session().progress.Stop();  // It would mix with the rows.
    if (!options_.append && !options_.overwrite) job().replaced().push_back(table_);
    AKIN_RETURN_IF_ERROR(CheckInputsSurvive());
    AKIN_ASSIGN_OR_RETURN(writer_, OpenWriter(table_, input().names, options_));
    return absl::OkStatus();
  }

  // Checks the inputs that the job has opened since the last call.
  absl::Status CheckInputsSurvive() {
    if (options_.append || options_.overwrite) return absl::OkStatus();
    const std::vector<std::string> inputs = job().Inputs();
    const size_t first = std::exchange(checked_inputs_, inputs.size());
    return CheckNotBehind(table_, {inputs.begin() + first, inputs.end()});
  }

  absl::Status Push(Cells row) override {
    if (!job().peeking()) AKIN_RETURN_IF_ERROR(settings_->Translate(writer_->Write(row)));
    return Emit(row);
  }

  // A branch may rightly get few rows, or none, so it is the source that is judged.
  absl::Status Finish() override {
    AKIN_RETURN_IF_ERROR(settings_->Translate(CheckInputsSurvive()));
    const Step& source = *job().main_branch().steps.front();
    if (options_.append || job().peeking() || job().forced() || !source.can_be_cut_off()) {
      return absl::OkStatus();
    }
    const uint64_t rows = source.counts().out == 0 ? 0 : std::max(source.counts().out, counts().in);
    return job().CheckSourceIsWhole(label(), CountOldRows(table_, input().names, options_), rows);
  }

  absl::Status Prepare() override { return settings_->Translate(writer_->Prepare()); }
  absl::Status Commit() override { return writer_->Commit(); }

  std::optional<Settings> settings_;
  std::string table_;
  size_t checked_inputs_ = 0;
  WriteOptions options_;
  std::unique_ptr<TableWriter> writer_;
};

}  // namespace

std::unique_ptr<Step> NewWrite() { return std::make_unique<Write>(); }

}  // namespace akin::cleanse
