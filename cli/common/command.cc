#include "cli/common/command.h"

#include <iostream>
#include <span>

#include "CLI/CLI.hpp"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/out_of_memory.h"
#include "table/aligned_writer.h"
#include "table/open.h"

namespace akin::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kMisuse = 2;
constexpr size_t kHelpColumn = 34;

void Describe(CLI::App& app, const Command::Help& help) {
  app.footer(help.examples.empty() ? "" : "Examples:\n  " + absl::StrJoin(help.examples, "\n  "));
}

bool IsPositional(const Command::Parameter& parameter) { return !parameter.name.starts_with('-'); }

CLI::Option* Declare(CLI::App& app, const Command::Parameter& parameter, auto& target) {
  const bool optional = parameter.name.starts_with('[');
  const std::string name =
      optional ? parameter.name.substr(1, parameter.name.size() - 2) : parameter.name;
  return app.add_option(name, target, parameter.help)
      ->option_text(IsPositional(parameter) ? " " : parameter.value)
      ->group(parameter.section)
      ->required(parameter.required || (IsPositional(parameter) && !optional));
}

}  // namespace

int Command::Main(const Help& help, const std::function<void(Command)>& declare, int argc,
                  char** argv) {
  Session session;
  CLI::App app(help.summary, help.name);
  Describe(app, help);
  app.get_formatter()->column_width(kHelpColumn);
  app.set_version_flag("--version", help.name + " " AKIN_VERSION);
  absl::Status result;
  declare(Command(&app, &session, &result));
  app.require_subcommand(1);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    std::string message = error.what();
    for (const std::string argument : std::span(argv, argc)) {
      // The table may follow an option's name and "=".
      const std::string table = argument.starts_with('-') ? SplitAlias(argument).second : argument;
      if (!table.empty()) absl::StrReplaceAll({{table, WithoutPassword(table)}}, &message);
    }
    Tell(message + ". See --help.");
    return kMisuse;
  }
  session.progress.Stop();
  if (result.ok() && !std::cout.flush()) result = absl::InternalError("cannot write the results.");
  if (result.ok() && !session.notes.empty()) Tell(session.notes.substr(1));
  if (result.ok()) return 0;
  Tell(std::string(result.message()));
  return kFailure;
}

Command Command::AddFamily(const Help& help) {
  CLI::App* child = app_->add_subcommand(help.name, help.summary)->require_subcommand(1);
  Describe(*child, help);
  return {child, session_, result_};
}

void Command::OnRun(std::function<absl::Status()> run) {
  app_->require_subcommand(0)->callback(
      [run = std::move(run), result = result_] { *result = CatchOutOfMemory(run); });
}

void Command::Bind(const Parameter& parameter, std::string& value) {
  Declare(*app_, parameter, value);
}

void Command::Bind(const Parameter& parameter, int& count) {
  Declare(*app_, parameter, count)->check(CLI::Range(0, 1024));
}

void Command::Bind(const Parameter& parameter, bool& given) {
  app_->add_flag(parameter.name, given, parameter.help)->group(parameter.section);
}

void Command::Bind(const Parameter& parameter, std::vector<std::string>& values, bool single) {
  // Bound to a vector, an option would also swallow the positional argument after it.
  CLI::callback_t gather = [&values](const CLI::results_t& results) {
    values = results;
    return true;
  };
  CLI::Option* option = app_->add_option(parameter.name, std::move(gather), parameter.help)
                            ->option_text(IsPositional(parameter) ? "..." : parameter.value)
                            ->required(parameter.required || IsPositional(parameter));
  if (IsPositional(parameter)) option->allow_extra_args();
  if (!single) option->take_all();
}

void Tell(const std::string& message) { std::cerr << "akin: " + Printable(message) + "\n"; }

}  // namespace akin::cli
