#include "cleanse/entities/decide.h"

#include "base/status.h"
#include "cleanse/run/search.h"
#include "cli/commands.h"
#include "cli/common/connection.h"

namespace akin::cli {
namespace {

class Decide {
 public:
  explicit Decide(Command command)
      : session_(command.session()), task_(command), connection_(command), table_flags_(command) {
    command.Bind({"NAME", "NAME", "The index."}, name_);
    command.Bind(
        {"TABLE", "TABLE",
         "What `akin review` or `akin decisions` wrote, or a lookup's output with a column\n"
         "_Decision added. That says same, different or forget, or is blank."},
        table_);
  }

  absl::Status Run() {
    AKIN_ASSIGN_OR_RETURN(const auto table, table_flags_.Open(table_, {cleanse::kDecisionColumn}));
    return connection_.Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      AKIN_ASSIGN_OR_RETURN(const auto definition, cleanse::DefinitionOf(client, name_));
      AKIN_RETURN_IF_ERROR(task_.Open(name_, definition, *table));
      uint64_t rows = 0;
      const std::function<std::string()> place = [&] { return table->Place(rows); };
      AKIN_RETURN_IF_ERROR(ForEachRow(*table, [&](Cells row) {
        ++rows;
        const absl::Status added = task_.Add(row, place);
        return added.ok() ? added : At(place(), added);
      }));
      session_.progress.Begin("deciding");
      AKIN_ASSIGN_OR_RETURN(const v1::DecideResponse outcome, task_.Store(client));
      TellDecided(outcome, definition.entities());
      return absl::OkStatus();
    });
  }

 private:
  void TellDecided(const v1::DecideResponse& outcome, bool has_entities) const {
    session_.progress.Stop();
    const std::string moved =
        has_entities ? fmt::format(" {} changed entity.", Count(outcome.moved_rows(), "row")) : "";
    Tell(fmt::format(
        "{} stored, {} forgotten, {} unchanged, {} blank: that is version {} of the index "
        "\"{}\".{}",
        Count(outcome.stored(), "decision"), Number(outcome.forgotten()),
        Number(outcome.unchanged()), Number(task_.blank_rows()), outcome.version(), name_, moved));
  }

  Session& session_;
  std::string name_;
  std::string table_;
  cleanse::DecideTask task_;
  Connection connection_;
  TableFlags table_flags_;
};

}  // namespace

void AddDecide(Command parent) {
  parent.Add<Decide>({"decide",
                      "Store people's answers, which then always outrank the model.",
                      {"akin decide customers queue.xlsx --data-dir data",
                       "akin decide customers matched.csv --who mina --server localhost:7411"}});
}

}  // namespace akin::cli
