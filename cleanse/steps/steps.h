// The kinds of step. Each lives in the file of its name, or has a folder of that name in cleanse/.

#ifndef AKIN_CLEANSE_STEPS_STEPS_H_
#define AKIN_CLEANSE_STEPS_STEPS_H_

#include <memory>
#include <vector>

#include "cleanse/job/step.h"

namespace akin::cleanse {

std::vector<StepKind> AllSources();
std::vector<StepKind> AllSteps();

std::unique_ptr<Step> NewCount();
std::unique_ptr<Step> NewDecide();
std::unique_ptr<Step> NewDerive();
std::unique_ptr<Step> NewGroup();
std::unique_ptr<Step> NewLookup();
std::unique_ptr<Step> NewMulticast();
std::unique_ptr<Step> NewRead();
std::unique_ptr<Step> NewScript();
std::unique_ptr<Step> NewScriptSource();
std::unique_ptr<Step> NewSelect();
std::unique_ptr<Step> NewSplit();
std::unique_ptr<Step> NewSql();
std::unique_ptr<Step> NewWrite();

// In listings.cc.
std::unique_ptr<Step> NewDecisions();
std::unique_ptr<Step> NewEntities();
std::unique_ptr<Step> NewReview();

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_STEPS_STEPS_H_
