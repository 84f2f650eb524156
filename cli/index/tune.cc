#include <iostream>

#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/column_map.h"
#include "cleanse/run/input.h"
#include "cli/common/connection.h"
#include "cli/index/subcommands.h"
#include "server/server.h"

namespace akin::cli {
namespace {

void Print(const v1::TuneIndexResponse& tuning) {
  constexpr std::string_view kLine = "{:<10}{:<11}{:<10}{:<11}{}\n";
  std::cout << fmt::format("{:<10}{:<21}{}\n", "", "before", "after (cross-validated)")
            << fmt::format(kLine, "--accept", "precision", "recall", "precision", "recall");
  for (int i = 0; i < std::min(tuning.before().levels_size(), tuning.after().levels_size()); ++i) {
    const auto& before = tuning.before().levels(i);
    const auto& after = tuning.after().levels(i);
    std::cout << fmt::format(kLine, before.accept(), ScoreText(before.precision()),
                             ScoreText(before.recall()), ScoreText(after.precision()),
                             ScoreText(after.recall()));
  }
  std::cout << fmt::format("\nCalibration error: {} before, {} after.\n",
                           ScoreText(tuning.before().calibration_error()),
                           ScoreText(tuning.after().calibration_error()));
}

void PrintPairs(const v1::TuneIndexResponse& tuning) {
  constexpr std::string_view kLine = "{:<25}{:<11}{}\n";
  const auto line = [&](std::string_view name, const auto& figures) {
    return fmt::format(kLine, name, ScoreText(figures.precision()), ScoreText(figures.recall()));
  };
  std::cout << fmt::format(kLine, "", "precision", "recall")
            << line("before", tuning.pairs_before())
            << line("after (cross-validated)", tuning.pairs_after());
  if (tuning.uncompared_pairs() == 0) return;
  std::cout << fmt::format("\nLeft out of the fit: {} that grouping does not compare.\n",
                           Count(tuning.uncompared_pairs(), "pair"));
}

class Tune {
 public:
  explicit Tune(Command command) : connection_(command), sample_flags_(command) {
    command.Bind({"NAME", "NAME", "The index."}, name_);
    command.Bind(
        {"[SAMPLE]", "TABLE", "Inputs, each with the key of the row that it really means."},
        table_);
    command.Bind(
        {"--pairs", "TABLE",
         "Tunes grouping instead, on pairs of the index's rows: the columns _Key, _Other_key\n"
         "and _Decision, which is same, different or blank."},
        pairs_);
    command.Bind({"--decisions", "", "Tunes on the index's stored decisions instead."}, decisions_);
    command.Bind({"--answer", "COL",
                  "The column with that key, blank where no row is meant. Default: ref_KEY, as in\n"
                  "the output of a lookup."},
                 answer_);
    command.Bind({"--on", "COLUMNS", "INPUT=REFERENCE, where the sample's names differ."}, on_);
    connection_.OfferThreads(command);
  }

  absl::Status Run() const {
    if (!table_.empty() + !pairs_.empty() + decisions_ != 1) {
      return Invalid("give either a SAMPLE or --pairs TABLE, or --decisions.");
    }
    if (table_.empty() && !(answer_.empty() && on_.empty())) {
      return Invalid("--answer and --on are for a SAMPLE, and not for {}.",
                     decisions_ ? "--decisions" : "--pairs");
    }
    if (decisions_) return TuneOnDecisions();
    if (!pairs_.empty()) return TuneGrouping();
    return connection_.Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      AKIN_ASSIGN_OR_RETURN(const v1::Index index, client.admin().GetIndex(name_));
      AKIN_ASSIGN_OR_RETURN(const auto inputs, ColumnMap(on_).InputsFor(index.definition()));
      AKIN_ASSIGN_OR_RETURN(const auto sample, sample_flags_.Open(table_, inputs));
      AKIN_ASSIGN_OR_RETURN(const auto request, Read(*sample, index.definition()));
      const absl::StatusOr<v1::TuneIndexResponse> tuning = client.admin().TuneIndex(request);
      if (!tuning.ok()) return Locate(tuning.status(), sample.get(), nullptr);
      Print(*tuning);
      TellStored(*tuning, Count(request.inputs_size(), "row"));
      return absl::OkStatus();
    });
  }

 private:
  absl::Status TuneOnDecisions() const {
    v1::TuneIndexRequest request;
    request.set_name(name_);
    request.set_decisions(true);
    return connection_.Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      AKIN_ASSIGN_OR_RETURN(const v1::TuneIndexResponse tuning, client.admin().TuneIndex(request));
      if (tuning.has_after()) Print(tuning);
      if (tuning.has_after() && tuning.has_pairs_after()) std::cout << "\n";
      if (tuning.has_pairs_after()) PrintPairs(tuning);
      TellStored(tuning, "its decisions");
      return absl::OkStatus();
    });
  }

  absl::Status TuneGrouping() const {
    AKIN_ASSIGN_OR_RETURN(const auto table,
                          sample_flags_.Open(pairs_, {"_Key", "_Other_key", "_Decision"}));
    AKIN_ASSIGN_OR_RETURN(const size_t key, table->Find("_Key"));
    AKIN_ASSIGN_OR_RETURN(const size_t other_key, table->Find("_Other_key"));
    AKIN_ASSIGN_OR_RETURN(const size_t decision, table->Find("_Decision"));
    v1::TuneIndexRequest request;
    request.set_name(name_);
    AKIN_RETURN_IF_ERROR(ForEachRow(*table, [&](Cells cells) {
      v1::TuneIndexRequest::Pair& pair = *request.add_pairs();
      if (cells[decision].empty()) return absl::OkStatus();  // It only keeps the rows' numbers.
      pair.mutable_key()->assign(cells[key]);
      pair.mutable_other_key()->assign(cells[other_key]);
      pair.mutable_decision()->assign(cells[decision]);
      return absl::OkStatus();
    }));
    if (request.pairs().empty()) return Invalid("{} has no pairs.", table->name());
    return connection_.Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      const absl::StatusOr<v1::TuneIndexResponse> tuning = client.admin().TuneIndex(request);
      if (!tuning.ok()) return Locate(tuning.status(), table.get(), nullptr);
      PrintPairs(*tuning);
      TellStored(*tuning, Count(tuning->pair_count(), "pair"));
      return absl::OkStatus();
    });
  }

  void TellStored(const v1::TuneIndexResponse& tuning, const std::string& sample) const {
    Tell(fmt::format("stored version {} of the index \"{}\", tuned on {}.",
                     tuning.index().version(), name_, sample));
  }

  absl::StatusOr<v1::TuneIndexRequest> Read(TableReader& sample,
                                            const v1::Definition& index) const {
    AKIN_ASSIGN_OR_RETURN(const auto inputs, ColumnMap(on_).FindInputs(index, sample));
    const auto answer = sample.Find(answer_.empty() ? "ref_" + index.key() : answer_);
    if (!answer.ok()) return At("--answer", answer.status());

    v1::TuneIndexRequest request;
    request.set_name(name_);
    AKIN_RETURN_IF_ERROR(ForEachRow(sample, [&](Cells cells) {
      cleanse::AddInputValues(inputs, cells, *request.add_inputs());
      request.add_keys()->assign(cells[*answer]);
      return absl::OkStatus();
    }));
    if (request.ByteSizeLong() <= kMaxRequestBytes) return request;
    return Invalid("{} has over {} MiB of inputs. A random few thousand rows are enough.",
                   sample.name(), kMaxRequestBytes >> 20);
  }

  std::string name_;
  std::string table_;
  std::string pairs_;
  bool decisions_ = false;
  std::string answer_;
  std::vector<std::string> on_;
  Connection connection_;
  TableFlags sample_flags_;
};

}  // namespace

void AddTune(Command index) {
  index.Add<Tune>({"tune",
                   "Refit an index's lookups to reviewed answers, or its grouping to pairs.",
                   {"akin index tune customers reviewed.csv --data-dir data",
                    "akin index tune customers labels.csv --answer customer_id --data-dir data",
                    "akin index tune customers --pairs pairs.csv --data-dir data",
                    "akin index tune customers --decisions --data-dir data"}});
}

}  // namespace akin::cli
