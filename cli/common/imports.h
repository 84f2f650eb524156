// What most commands share with the steps of a job, under its short name.

#ifndef AKIN_CLI_COMMON_IMPORTS_H_
#define AKIN_CLI_COMMON_IMPORTS_H_

#include "cleanse/report/progress.h"
#include "cleanse/report/text.h"
#include "cleanse/run/column_map.h"
#include "cleanse/run/comparison.h"
#include "cleanse/run/flags.h"
#include "cleanse/run/input.h"
#include "cleanse/run/parameters.h"
#include "cleanse/run/service.h"
#include "cleanse/run/session.h"

namespace akin::cli {

using cleanse::AllRowsOf;
using cleanse::ColumnMap;
using cleanse::Comparison;
using cleanse::Count;
using cleanse::Duration;
using cleanse::EraseProgress;
using cleanse::FindAll;
using cleanse::Flags;
using cleanse::Items;
using cleanse::Locate;
using cleanse::Number;
using cleanse::Parameters;
using cleanse::Progress;
using cleanse::RowsOf;
using cleanse::ScoreText;
using cleanse::Service;
using cleanse::Session;
using cleanse::SplitAlias;
using cleanse::Stored;
using cleanse::TableFlags;

}  // namespace akin::cli

#endif  // AKIN_CLI_COMMON_IMPORTS_H_
