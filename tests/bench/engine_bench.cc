// The engine alone, on one thread. Items are rows.

#include <benchmark/benchmark.h>

#include <array>
#include <random>
#include <string>

#include "index/grouping/group.h"
#include "index/tokens/profile.h"
#include "index/tokens/row_reader.h"
#include "matcher/align/aligner.h"
#include "tools/synthetic/synthetic_task.h"

namespace akin {
namespace {

constexpr size_t kRows = 200'000;
constexpr size_t kInputs = 20'000;
const Work kOneThread{.threads = 1};

Task TaskOf(Shape shape, size_t inputs, double unmatched = 0.1) {
  return Task::Of(Generate({shape, kRows, inputs, unmatched})).value();
}

void TimeLookups(benchmark::State& state, const Index& index, const Rows& inputs) {
  for ([[maybe_unused]] auto _ : state) {
    // A new index has not yet seen these words.
    benchmark::DoNotOptimize(index.With({})->Lookup(inputs, {}, kOneThread).value());
  }
  state.SetItemsProcessed(state.iterations() * inputs.size());
}

void TimeGrouping(benchmark::State& state, const Index& table, const GroupOptions& options = {}) {
  for ([[maybe_unused]] auto _ : state)
    benchmark::DoNotOptimize(Group(table, options, kOneThread).value());
  state.SetItemsProcessed(state.iterations() * table.size());
}

void Align(benchmark::State& state, Shape shape) {
  const Task task = Task::Of(Generate({shape, 1000, 1000, 0})).value();
  const std::vector<FuzzyColumn> columns = FuzzyColumnsOf(task.index->definition());
  RowReader input(task.index->definition(), RowReader::Cells::kComparedOnly);
  RowReader row(task.index->definition(), RowReader::Cells::kComparedOnly);
  Rows rows;
  for (const std::vector<uint32_t>& right : task.right_rows) {
    const std::vector<std::string_view> cells = task.index->row(right[0]).Cells();
    rows.Add(std::vector(cells.begin() + 1, cells.end()));  // The first is the id.
  }
  Aligner aligner(columns);
  size_t i = 0;
  for ([[maybe_unused]] auto _ : state) {
    input.Read(task.inputs[i], 1).IgnoreError();
    row.Read(rows[i], 1).IgnoreError();
    double similarity = aligner.Align(input.tokenized(), row.tokenized()).similarity;
    benchmark::DoNotOptimize(similarity);
    i = (i + 1) % task.inputs.size();
  }
}
BENCHMARK_CAPTURE(Align, customers, Shape::kCustomers);
BENCHMARK_CAPTURE(Align, korean, Shape::kKorean);

void Build(benchmark::State& state) {
  const Task task = TaskOf(Shape::kCustomers, 1);
  Rows rows;
  for (size_t i = 0; i < kRows; ++i) rows.Add(task.index->row(i).Cells());
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(Index::Build(task.index->definition(), rows, kOneThread).value());
  }
  state.SetItemsProcessed(state.iterations() * kRows);
}
BENCHMARK(Build)->Unit(benchmark::kMillisecond);

void Lookup(benchmark::State& state, Shape shape, double unmatched) {
  const Task task = TaskOf(shape, kInputs, unmatched);
  TimeLookups(state, *task.index, task.inputs);
}
BENCHMARK_CAPTURE(Lookup, customers, Shape::kCustomers, 0.1)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Lookup, korean, Shape::kKorean, 0.1)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Lookup, no_match, Shape::kCustomers, 1)->Unit(benchmark::kMillisecond);

void GroupCustomers(benchmark::State& state) {
  TimeGrouping(state, *TaskOf(Shape::kCustomers, 0).index);
}
BENCHMARK(GroupCustomers)->Unit(benchmark::kMillisecond);

// Tables that would make a careless search quadratic.

using MakeValue = std::string (*)(std::mt19937_64& random);

std::string RandomWord(std::mt19937_64& random) {
  std::string word(8, 'a');
  for (char& letter : word) letter += static_cast<char>(random() % 26);
  return word;
}

std::string Copies(std::mt19937_64& /*random*/) { return "Northern Rowing League"; }
std::string OneRandomWord(std::mt19937_64& random) {
  return Copies(random).append(" ").append(RandomWord(random));
}

std::string CommonWords(std::mt19937_64& random) {
  std::string value;
  for (int i = 0; i < 6; ++i) value += std::string(5, static_cast<char>('a' + random() % 26)) + " ";
  return value;
}

std::string LongValues(std::mt19937_64& random) {
  std::string value;
  while (value.size() < 1000) {
    std::mt19937_64::result_type word = random() % (1 + random() % 20'000);
    for (word += 20'000; word > 0; word /= 13) value += static_cast<char>('a' + word % 13);
    value += ' ';
  }
  return value;
}

Rows RowsOf(MakeValue make, size_t count, uint64_t seed) {
  std::mt19937_64 random(seed);
  Rows rows;
  for (size_t i = 0; i < count; ++i) rows.Add(std::array{make(random)});
  return rows;
}

std::shared_ptr<const Index> IndexOf(MakeValue make, size_t rows) {
  return Index::Build({.header = {"value"}, .columns = {{.name = "value"}}}, RowsOf(make, rows, 1))
      .value();
}

void HardLookup(benchmark::State& state, MakeValue make, size_t rows) {
  TimeLookups(state, *IndexOf(make, rows), RowsOf(make, 500, 2));
}

void HardGrouping(benchmark::State& state, MakeValue make, size_t rows) {
  TimeGrouping(state, *IndexOf(make, rows));
}

void HardThreshold(benchmark::State& state, MakeValue make, size_t rows) {
  TimeGrouping(state, *IndexOf(make, rows), {.threshold = 0.7});
}

#define AKIN_HARD_CASE(make, rows)                                                  \
  BENCHMARK_CAPTURE(HardLookup, make, make, rows)->Unit(benchmark::kMillisecond);   \
  BENCHMARK_CAPTURE(HardGrouping, make, make, rows)->Unit(benchmark::kMillisecond); \
  BENCHMARK_CAPTURE(HardThreshold, make, make, rows)->Unit(benchmark::kMillisecond)

AKIN_HARD_CASE(Copies, 50'000);
AKIN_HARD_CASE(OneRandomWord, 200'000);
AKIN_HARD_CASE(CommonWords, 200'000);
AKIN_HARD_CASE(LongValues, 2'000);

}  // namespace
}  // namespace akin
