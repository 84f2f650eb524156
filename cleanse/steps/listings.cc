// entities, review and decisions: sources that give what the commands of those names write.

#include "cleanse/entities/listing.h"
#include "cleanse/job/job.h"
#include "cleanse/steps/match.h"
#include "cleanse/steps/steps.h"

namespace akin::cleanse {
namespace {

class ListingSource final : public MatchStep {
 public:
  explicit ListingSource(NewListing make) : make_(make) {}
  ~ListingSource() override { worker().Stop(); }

 private:
  bool can_be_cut_off() const override { return false; }

  void Declare(Parameters& parameters, Output& output) override {
    listing_ = make_(parameters, output);
    parameters.Bind({"--index"}, index_);
    set_label(node()["index"].Text().value_or(""));
  }

  absl::Status Work(const Service& service, TableReader& /*flow*/) override {
    if (index_.empty()) return Invalid("name the index: `{}: {{index: NAME}}`.", node().key());
    if (job().excluded().given()) {
      return job().excluded().Wrong("this is for a table. Give `{}` a `select`.", node().key());
    }
    return listing_->Run(service, index_, [this] { return worker().Ready(); });
  }

  absl::Status Forward(Cells row, uint64_t /*input*/) override { return EmitNew(row); }

  void Tally() override {
    job().session().notes += fmt::format(" {}: {}", index_, listing_->Summary());
  }

  const NewListing make_;
  std::unique_ptr<Listing> listing_;
  std::string index_;
};

}  // namespace

std::unique_ptr<Step> NewEntities() { return std::make_unique<ListingSource>(NewEntityListing); }
std::unique_ptr<Step> NewReview() { return std::make_unique<ListingSource>(NewQuestionListing); }
std::unique_ptr<Step> NewDecisions() { return std::make_unique<ListingSource>(NewDecisionListing); }

}  // namespace akin::cleanse
