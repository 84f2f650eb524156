#include "tools/synthetic/synthetic_task.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"

namespace akin {
namespace {

// Distinct things.
class Population {
 public:
  Population(const TaskSpec& spec, Generator& generator) : spec_(spec), generator_(generator) {}

  Cells Another() {
    while (true) {
      const bool related = !things_.empty() && generator_.random().Chance(spec_.relatives);
      Cells thing = related
                        ? generator_.Relative(things_[generator_.random().Below(things_.size())])
                        : generator_.Fresh();
      if (seen_.insert(spec_.shape == Shape::kInvoices ? thing[0] : absl::StrJoin(thing, "|"))
              .second)
        return thing;
    }
  }

  Cells CopyOf(const Cells& thing) {
    Random& random = generator_.random();
    Cells copy = generator_.Dirty(thing);
    for (size_t i = 0; i < copy.size() && spec_.damage > 0; ++i) {
      if (!random.Chance(spec_.damage)) continue;
      const size_t sort = random.Below(10);
      // The first column is the one that is seldom left out.
      if (sort < 4 && copy.size() > 1 && (i > 0 || sort == 0)) {
        copy[i].clear();
      } else if (sort < 6 && copy.size() > 3) {
        copy[i] = generator_.Fresh()[i];
      } else {
        Cells words = WordsOf(copy[i]);
        for (std::string& word : words) {
          if (random.Chance(0.5))
            word = words.size() > 2 && random.Chance(0.4) ? "" : random.Typo(word);
        }
        copy[i] = Joined(words);
      }
    }
    return copy;
  }

  const Cells& Add() { return things_.emplace_back(Another()); }
  const Cells& operator[](size_t i) const { return things_[i]; }

 private:
  const TaskSpec& spec_;
  Generator& generator_;
  std::vector<Cells> things_;
  absl::flat_hash_set<std::string> seen_;
};

std::string Append(Cells row, Table& table) {
  row.insert(row.begin(), std::to_string(table.rows.size() + 1));
  return table.rows.emplace_back(std::move(row)).front();
}

}  // namespace

TaskTables Generate(const TaskSpec& spec) {
  const std::unique_ptr<Generator> owned = Generator::Of(spec.shape, spec.seed, spec.local);
  Generator& generator = *owned;
  Population things(spec, generator);
  TaskTables task{.family = "invented", .columns = generator.Columns()};
  task.input.header = task.columns;
  task.input.header.insert(task.input.header.begin(), "id");

  if (spec.inputs == 0) {
    constexpr std::array kCopies = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 4};
    task.truth.header = {"id", "cluster"};
    for (size_t cluster = 0; task.input.rows.size() < spec.rows; ++cluster) {
      const Cells& thing = things.Add();
      Random& random = generator.random();
      // Where there can be many, a few things have most of them.
      const size_t copies = spec.most_copies == 0 ? random.Pick(kCopies)
                            : spec.most_copies < 20
                                ? random.Below(spec.most_copies + 1)
                                : random.Rank(1 + random.Rank(spec.most_copies));
      for (size_t i = 0; i <= copies && task.input.rows.size() < spec.rows; ++i) {
        task.truth.rows.push_back(
            {Append(i == 0 ? thing : things.CopyOf(thing), task.input), std::to_string(cluster)});
      }
    }
    return task;
  }

  task.reference = Table{task.input.header};
  task.truth.header = {"input_id", "reference_id"};
  for (size_t i = 0; i < spec.rows; ++i) Append(things.Add(), *task.reference);
  for (size_t i = 0; i < spec.inputs; ++i) {
    if (generator.random().Chance(spec.unmatched)) {
      Append(things.CopyOf(things.Another()), task.input);
      continue;
    }
    const size_t row = generator.random().Below(spec.rows);
    task.truth.rows.push_back(
        {Append(things.CopyOf(things[row]), task.input), std::to_string(row + 1)});
  }
  return task;
}

}  // namespace akin
