#include "grammar/specification/prover.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "grammar/language/term_reader.hpp"
#include "ostend/error.hpp"

namespace ostend::grammar {
namespace {

/// Z3 needs this much for itself, whatever the limit of the run.
constexpr std::size_t least_megabytes = 256;

/// Integers of this size leave room for arithmetic within 64 bits.
constexpr std::int64_t modest_integer = 1 << 20;

/// The one beside this program, as pip puts it in an environment that is not activated, or else the
/// one on the path.
std::string z3_program() {
  std::error_code missing;
  const auto beside = std::filesystem::read_symlink("/proc/self/exe", missing).parent_path() / "z3";
  return !missing && access(beside.c_str(), X_OK) == 0 ? beside.native() : "z3";
}

/// What Z3 prints for the script. Throws an Error that says why there is no reply.
std::string run_z3(const std::string& script, double deadline, const Budget& budget) {
  File input = File::temporary();
  input.write(script);
  input.seek(0);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("start", "z3");
  File output(ends[0], "z3");

  std::array<std::string, 4> words{
      z3_program(), "-in",
      fmt::format("-memory:{}", std::max(budget.memory() >> 20, least_megabytes)),
      // Should this process be killed, Z3 still ends.
      fmt::format("-T:{:.0f}", std::min(deadline - budget.seconds() + 2, 1e6))};
  std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(),
                                 words[3].data()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure != 0) throw Error("the z3 command is not installed");

  std::string reply;
  bool ended = false;
  while (!ended && budget.seconds() < deadline && !budget.outer_limit()) {
    pollfd waiting{output.descriptor(), POLLIN, 0};
    if (poll(&waiting, 1, 5) <= 0) continue;
    std::array<char, 4096> bytes{};
    const ssize_t count = read(output.descriptor(), bytes.data(), bytes.size());
    if (count > 0) reply.append(bytes.data(), count);
    ended = count == 0;
  }
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  if (!ended) throw Error("Z3 did not finish in time");
  return reply;
}

/// With plain names and escaped strings, whatever the file called and spelled them.
std::string print_plainly(const Term& term) {
  if (term->kind == Node::Kind::literal) return print(term->sort, term->value);
  if (term->kind == Node::Kind::variable) return fmt::format("x{}", term->value);
  std::string text = term->is(Role::unknown) ? "f" : term->callee->name;
  for (const Term& argument : term->arguments) text.append(" ").append(print_plainly(argument));
  return term->arguments.empty() ? text : "(" + text + ")";
}

std::string negation_of(const Claim& claim) {
  std::string script = "(define-fun f (";
  for (std::size_t i = 0; i < claim.function.parameters.size(); ++i) {
    script += fmt::format("(x{} {})", i, print(claim.function.parameters[i].sort));
  }
  script +=
      fmt::format(") {} {})\n", print(claim.function.result), print_plainly(expand(claim.answer)));
  for (std::size_t i = 0; i < claim.variables.size(); ++i) {
    script += fmt::format("(declare-const x{} {})\n", i, print(claim.variables[i].sort));
  }
  script += "(assert (not (and true";
  for (const Term& constraint : claim.constraints) {
    script.append(" ").append(print_plainly(constraint));
  }
  return script + ")))\n";
}

/// Nothing if there is no model. Throws an Error if Z3 cannot tell.
std::optional<std::vector<Word>> find_model(std::string script, std::span<const Variable> variables,
                                            double deadline, const Budget& budget, Arena& texts) {
  script += "(check-sat)\n(get-value (";
  for (std::size_t i = 0; i < variables.size(); ++i) script += fmt::format(" x{}", i);
  const std::string reply = run_z3(script + "))\n", deadline, budget);
  // An error in the script comes first in the reply, so it never passes for a proof.
  if (reply.starts_with("unsat\n")) return {};
  if (!reply.starts_with("sat\n")) {
    throw Error("Z3 said " + quote(reply.substr(0, reply.find('\n'))));
  }

  Guard unlimited;
  const std::vector<Sexpr> parts = read_sexprs(reply, "Z3's counterexample", unlimited);
  TermReader reader("Z3's counterexample", unlimited);
  reader.require(parts.back(), variables.size(), "a value for each variable");
  std::vector<Word> point;
  for (const Sexpr& pair : parts.back().items) {
    reader.require(pair, 2, "(NAME VALUE)");
    const Term value = reader.term(pair[1], variables[point.size()].sort);
    point.push_back(texts.keep(value->sort, evaluate(value, {}, texts).value_or(0)));
  }
  return point;
}

}  // namespace

Refutation refute(const Claim& claim, double seconds, const Budget& budget, Arena& texts) try {
  const double deadline = budget.seconds() + seconds;
  const std::string script = negation_of(claim);
  std::string bounds;
  for (std::size_t i = 0; i < claim.variables.size(); ++i) {
    if (claim.variables[i].sort != integer_sort) continue;
    bounds += fmt::format("(assert (<= (- {0}) x{1} {0}))\n", modest_integer, i);
  }
  auto point = find_model(script, claim.variables, deadline, budget, texts);
  for (std::size_t i = 0; point && i < point->size(); ++i) {
    const auto value = static_cast<std::int64_t>((*point)[i]);
    if (claim.variables[i].sort != integer_sort) continue;
    if (value >= -modest_integer && value <= modest_integer) continue;
    auto modest = find_model(script + bounds, claim.variables, deadline, budget, texts);
    return {modest ? modest : point};
  }
  return {point};
} catch (const Error& error) {
  return {.obstacle = error.what()};
}

}  // namespace ostend::grammar
