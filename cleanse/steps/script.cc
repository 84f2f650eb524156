// script: the user's own program as a source, a transformation or a destination.

#include <functional>
#include <optional>
#include <vector>

#include "base/names.h"
#include "cleanse/job/job.h"
#include "cleanse/job/settings.h"
#include "cleanse/steps/program.h"
#include "cleanse/steps/steps.h"
#include "cleanse/steps/worker.h"
#include "table/sql/spool.h"

namespace akin::cleanse {
namespace {

// What the three uses share.
class Script : public Step {
 public:
  std::string Describe(uint64_t row) const override {
    return fmt::format("row {} from {}", row, program_->name());
  }

 protected:
  // The step may have `keys`, besides `run` and `encoding`.
  absl::Status FindProgram(std::vector<std::string> keys) {
    std::string encoding;
    settings_.emplace(job().session(), job().folder()).Bind({"--encoding"}, encoding);
    keys.emplace_back("run");
    const bool detailed = node().kind() == Node::Kind::kMap;
    if (detailed) AKIN_RETURN_IF_ERROR(settings_->Read(node(), keys));
    const Node run = detailed ? node()["run"] : node();
    AKIN_ASSIGN_OR_RETURN(std::vector<std::string> arguments, run.Texts());
    if (arguments.empty()) return run.Wrong("give a program and its arguments: [python3, fix.py].");
    AKIN_ASSIGN_OR_RETURN(program_, Program::Find(std::move(arguments), job().folder(), encoding));
    set_label(program_->name());
    return absl::OkStatus();
  }

  absl::Status SetOutput(const std::vector<std::string>& names) {
    set_output({names, std::vector<CellType>(names.size())});
    return output().CheckDistinct();
  }

  absl::Status Annotate(const absl::Status& status) const {
    return node().Blame(settings_->Translate(status));
  }

  std::unique_ptr<Program> program_;

 private:
  std::optional<Settings> settings_;
};

class Source final : public Script {
  absl::Status Open() override {
    AKIN_RETURN_IF_ERROR(FindProgram({"columns"}));
    AKIN_ASSIGN_OR_RETURN(std::vector<std::string> names, node()["columns"].Texts());
    AKIN_ASSIGN_OR_RETURN(excluded_, job().excluded().Texts());
    std::erase_if(names,
                  [&](const std::string& name) { return FindName(excluded_, name).has_value(); });
    if (!names.empty()) return SetOutput(names);
    return Invalid("the check must know what it prints. Give {{run: [...], columns: [...]}}.");
  }

  absl::Status Finish() override {
    Progress& progress = job().session().progress;
    progress.Begin("reading");
    const auto take = [&](Cells row) {
      progress.Advance();
      return EmitNew(row);
    };
    AKIN_RETURN_IF_ERROR(program_->Start({}, {output().names, excluded_, take}));
    return Annotate(program_->Run());
  }

  std::vector<std::string> excluded_;
};

// As the last of its list, and with nothing said of its output, it is a destination. Then it runs
// only once every row is known to be good.
class Filter final : public Script {
 public:
  ~Filter() override {
    if (program_) program_->Kill();
  }

 private:
  Role role() const override { return spool_ ? Role::kEnds : Role::kPasses; }

  absl::Status Open() override {
    AKIN_RETURN_IF_ERROR(FindProgram({"columns", "adds", "same_count"}));
    AKIN_ASSIGN_OR_RETURN(same_count_, node()["same_count"].FlagOr(false));
    AKIN_ASSIGN_OR_RETURN(std::vector<std::string> names, node()["columns"].Texts());
    AKIN_ASSIGN_OR_RETURN(const std::vector<std::string> added, node()["adds"].Texts());
    if (is_last() && names.empty() && added.empty() && !same_count_) {
      spool_.emplace(input().size());
      return absl::OkStatus();
    }
    if (names.empty()) names = input().names;
    names.insert(names.end(), added.begin(), added.end());
    return SetOutput(names);
  }

  absl::Status Push(Cells row) override {
    if (!same_count_) CountDropped(1);
    if (spool_) return job().peeking() ? absl::OkStatus() : spool_->Write(row);
    if (!worker_) AKIN_RETURN_IF_ERROR(Start());
    return Annotate(worker_->Send(row));
  }

  absl::Status Finish() override {
    if (spool_) return absl::OkStatus();
    if (!worker_) AKIN_RETURN_IF_ERROR(Start());
    const absl::Status finished = worker_->Finish();
    // Given no rows, many programs print no header either.
    return counts().in == 0 && absl::IsNotFound(finished) ? absl::OkStatus() : Annotate(finished);
  }

  absl::Status Deliver() override {
    if (!spool_) return absl::OkStatus();
    job().session().progress.Stop();  // The program may print.
    AKIN_RETURN_IF_ERROR(program_->Start({input().names, spool_->Replay()}, {}));
    return Annotate(program_->Run());
  }

  absl::Status Start() {
    Worker& worker = worker_.emplace(std::bind_front(&Filter::Forward, this));
    const auto give = [&worker, rows = uint64_t{0}](Cells row) mutable {
      return worker.Give(row, ++rows);
    };
    AKIN_RETURN_IF_ERROR(
        Annotate(program_->Start({input().names, [&worker] { return worker.Take(); }},
                                 {.header = output().names, .take = give})));
    return Annotate(worker.Start([&program = *program_] { return program.Run(); }));
  }

  absl::Status Forward(Cells row, uint64_t number) {
    if (!same_count_) CountAdded(1);
    set_place({this, number});
    return Emit(row);
  }

  bool same_count_ = false;
  std::optional<sql::Spool> spool_;
  std::optional<Worker> worker_;
};

}  // namespace

std::unique_ptr<Step> NewScriptSource() { return std::make_unique<Source>(); }
std::unique_ptr<Step> NewScript() { return std::make_unique<Filter>(); }

}  // namespace akin::cleanse
