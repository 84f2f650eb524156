#include "base/status.h"
#include "cleanse/entities/listing.h"
#include "cli/commands.h"
#include "cli/common/connection.h"
#include "cli/common/output.h"

namespace akin::cli {
namespace {

template <cleanse::NewListing kMake>
class ListingCommand {
 public:
  explicit ListingCommand(Command command)
      : output_(command), listing_(kMake(command, output_)), connection_(command) {
    command.Bind({"NAME", "NAME", "The index."}, name_);
  }

  absl::Status Run() {
    AKIN_RETURN_IF_ERROR(listing_->Run(connection_, name_));
    return output_.Finish(listing_->Summary());
  }

 private:
  std::string name_;
  TableOutput output_;
  std::unique_ptr<cleanse::Listing> listing_;
  Connection connection_;
};

}  // namespace

void AddListings(Command parent) {
  parent.Add<ListingCommand<cleanse::NewEntityListing>>(
      {"entities",
       "Give an index's rows with their lasting entity ids, or the log of those.",
       {"akin entities customers --data-dir data -o entities.csv",
        "akin entities customers --merge --keep address=newest:updated --data-dir data",
        "akin entities customers --since 12 --server localhost:7411"}});
  parent.Add<ListingCommand<cleanse::NewQuestionListing>>(
      {"review",
       "Give an index's open questions, the most useful first, for `akin decide`.",
       {"akin review customers --limit 200 --data-dir data -o queue.xlsx"}});
  parent.Add<ListingCommand<cleanse::NewDecisionListing>>(
      {"decisions",
       "Give an index's decisions with who and when, as `akin decide` takes them.",
       {"akin decisions customers --data-dir data -o decisions.xlsx"}});
}

}  // namespace akin::cli
