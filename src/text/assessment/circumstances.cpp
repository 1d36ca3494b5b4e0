#include "text/assessment/circumstances.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "text/language/interpreter.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

float doublings(size_t count) { return choice_bits(std::max<size_t>(count, 1)); }

/// What the outputs tell beyond each other, at the entropy of their characters. A rule that is
/// longer than this may fit them by chance.
Bits information_in(std::span<const string_view> outputs) {
  constexpr Bits a_digit = 3.3;
  constexpr Bits a_letter = 4.2;
  constexpr Bits a_repeat = 1;
  std::set<string_view> tokens;
  Bits total = 0;
  for (const string_view output : outputs) {
    total += a_repeat;
    for (const string_view token : tokens_of(output)) {
      const bool fresh = tokens.insert(token).second;
      const Bits each = is_digit(token[0]) ? a_digit : a_letter;
      if (fresh) total += each * count_characters(token);
      if (!fresh && has_kind(token, kind::alphanumeric)) total += a_repeat;
    }
  }
  return total;
}

size_t distinct_where_read(const DecisionList& program, const Evidence& evidence,
                           std::span<const size_t> examples) {
  std::set<Row> distinct;
  const std::vector<size_t> read = columns_of(program);
  for (const size_t example : examples) {
    Row cells;
    for (const size_t column : read) cells.push_back(evidence.examples[example][column]);
    distinct.insert(read.empty() ? evidence.examples[example] : cells);
  }
  return distinct.size();
}

/// What it takes to say which of the outputs each example has, at their frequencies.
Bits label_bits(std::span<const string_view> outputs) {
  std::map<string_view, float> times;
  for (const string_view output : outputs) ++times[output];
  Bits total = 0;
  for (const auto& [output, count] : times) {
    total += (count - 1) * std::log2(static_cast<float>(outputs.size()) / count);
  }
  return total;
}

Bits constant_bits(const DecisionList& program) {
  Bits total = 0;
  each_piece(program, [&](const Piece& piece) { total += literal_bits(piece.constant); });
  return total;
}

bool any_step(const DecisionList& program, const auto& test) {
  bool found = false;
  each_step(program, [&](const Piece&, const Step& step) { found = found || test(step); });
  return found;
}

}  // namespace

void add(Features& features, string_view name, float value) {
  if (value != 0) features.emplace_back(name, value);
}

void charge(const Features& features, string_view group, string_view name, Bill& bill) {
  for (const auto& [feature, value] : features) bill.add({group, name, feature}, 0, value);
}

bool compresses(const Candidate& candidate, std::span<const string_view> outputs) {
  // Saying which row an output belongs to, as a branch for each would have to.
  constexpr Bits a_row = 6;
  Bits spelled_out = 0;
  for (const string_view output : outputs) spelled_out += a_row + literal_bits(output);
  return candidate.borne_out || candidate.bits - candidate.mistake_bits < spelled_out;
}

bool gives_labels(const Evidence& evidence) {
  constexpr size_t most_labels = 3;
  const size_t results = std::set(evidence.outputs.begin(), evidence.outputs.end()).size();
  return results <= most_labels && results < evidence.outputs.size();
}

size_t lone_words(const DecisionList& program, const Evidence& evidence) {
  size_t count = 0;
  if (evidence.rows.empty()) return count;
  each_step(program, [&](const Piece& piece, const Step& step) {
    if (!names_words(step)) return;
    const auto has = [&](const Row& row) {
      return bool(step.pattern()->find(row[piece.columns[0]]));
    };
    if (std::ranges::count_if(evidence.examples, has) == 1 &&
        std::ranges::none_of(evidence.rows, has))
      ++count;
  });
  return count;
}

bool runs_on(const Concatenation& pieces, size_t piece, Cells cells) {
  Interpreter interpreter;
  interpreter.load(cells);
  std::string whole;
  Span own;
  for (size_t index = 0; index < pieces.size(); ++index) {
    Value value;
    if (!interpreter.evaluate(pieces[index], value)) return false;
    if (index == piece) own = {whole.size(), whole.size() + value.text.size()};
    whole += value.text;
  }
  return inside_token(whole, own.begin) || inside_token(whole, own.end);
}

Features circumstances_of_rule(const Candidate& best, const Evidence& evidence) {
  const DecisionList& program = best.program;
  const std::set results(evidence.outputs.begin(), evidence.outputs.end());
  const Bits length = best.bits - best.mistake_bits;
  const Bits information = std::max(information_in(evidence.outputs), 1.0F);
  const auto slips = std::ranges::count(evidence.exceptions, true, &Evidence::Exception::slip);
  const auto is_short = [](string_view output) { return count_characters(output) <= 2; };

  Interpreter interpreter;
  const auto failing = std::ranges::count_if(evidence.rows, [&](const Row& row) {
    interpreter.load(row);
    return !interpreter.run(program);
  });

  Features features{{"", 1}};
  add(features, "examples", std::min(doublings(evidence.examples.size()), 5.0F) - 1.5F);
  add(features, "one example", evidence.examples.size() == 1);
  add(features, "results", std::min(doublings(results.size()), 5.0F) - 1.5F);
  add(features, "results alike", results.size() == 1 && evidence.examples.size() > 1);
  add(features, "labels", gives_labels(evidence));
  if (3 * results.size() <= 2 * evidence.outputs.size() && results.size() > 1) {
    add(features, "label bits", std::min(label_bits(evidence.outputs), 20.0F) / 5);
    add(features, "tested columns", doublings(columns_of(program).size()));
  }
  add(features, "short results", std::ranges::all_of(results, is_short));
  add(features, "rule length", std::log2(std::max(length, 4.0F)) - 4);
  add(features, "surplus", std::min(std::asinh((information - length) / 16), 4.0F));
  add(features, "share", std::min(length / information, 2.0F));
  add(features, "surprise", std::asinh((best.score - best.bits) / 8));
  add(features, "branches", doublings(program.size() - best.overrides));
  add(features, "memorises", best.memorised != 0);
  add(features, "lone words", lone_words(program, evidence) > 0);
  add(features, "slips", slips > 0);
  add(features, "exceptions", std::ssize(evidence.exceptions) > slips);
  add(features, "constant share", std::min(constant_bits(program) / std::max(length, 1.0F), 1.0F));
  add(features, "columns", std::min(doublings(evidence.columns), 4.0F) / 2);
  add(features, "failing rows", static_cast<float>(failing) / (evidence.rows.size() + 1.0F));
  return features;
}

Features circumstances_of_branch(const DecisionList& program, size_t branch,
                                 const Evidence& evidence, std::span<const size_t> examples) {
  const Concatenation& pieces = program[branch].pieces;
  const DecisionList alone{{{}, pieces}};
  const auto any_constant = [&](Kinds kinds) {
    return std::ranges::any_of(pieces,
                               [&](const Piece& one) { return has_kind(one.constant, kinds); });
  };
  const auto any_operator = [&](const auto& test) {
    return any_step(alone, [&](const Step& step) { return test(*step.op); });
  };
  const size_t taken = std::ranges::count(pieces, false, &Piece::is_constant);
  const size_t distinct = distinct_where_read(program, evidence, examples);
  bool glued = false;
  for (size_t piece = 0; piece < pieces.size() && !examples.empty(); ++piece) {
    glued |= pieces[piece].is_constant() && runs_on(pieces, piece, evidence.examples[examples[0]]);
  }
  DecisionList tests;
  for (const Branch& other : std::span(program).first(branch + 1)) {
    if (other.condition) tests.push_back({other.condition});
  }

  Features features;
  add(features, "own examples", std::min(doublings(distinct), 5.0F) - 1.5F);
  add(features, "one own example", distinct <= 1);
  add(features, "constant", taken == 0);
  add(features, "empty", taken == 0 && pieces[0].constant.empty());
  add(features, "whole cell", pieces.size() == 1 && taken == 1 && pieces[0].steps.empty());
  add(features, "pieces", doublings(taken));
  add(features, "constant words", taken > 0 && any_constant(kind::letter));
  add(features, "constant digits", taken > 0 && any_constant(kind::digit));
  add(features, "constant signs", taken > 0 && any_constant(kind::symbol));
  add(features, "glued constant", glued);
  add(features, "tests", !tests.empty());
  add(features, "tests words", any_step(tests, names_words));
  add(features, "tests numbers",
      any_step(tests, [](const Step& step) { return step.op->from != Type::text; }));
  add(features, "tests shapes", any_step(tests, [](const Step& step) {
        return step.pattern() != nullptr && !names_words(step);
      }));
  add(features, "tests a part",
      any_step(tests, [](const Step& step) { return step.op->role == Role::pick; }));
  each_step(alone, [&](const Piece& piece, const Step& step) {
    const auto* table = step.find<Table>();
    if (table == nullptr) return;
    add(features, "repeated keys",
        doublings(1 + examples.size() - std::min(examples.size(), table->size())));
    add(features, "part as key", has_role(piece.steps, Role::pick));
  });
  add(features, "names words", any_step(alone, names_words));
  add(features, "counts", any_step(alone, [](const Step& step) { return step.find<Count>(); }));
  add(features, "looks up", any_step(alone, [](const Step& step) { return step.find<Table>(); }));
  add(features, "combines", any_step(alone, [](const Step& step) { return step.find<Operand>(); }));
  add(features, "numbers", any_operator([](const Operator& op) { return op.to == Type::number; }));
  add(features, "dates", any_operator([](const Operator& op) { return op.to == Type::moment; }));
  add(features, "fits a constant",
      any_operator([](const Operator& op) { return op.is(property::fitted); }));
  std::set<string_view> names;
  each_step(alone, [&](const Piece&, const Step& step) { names.insert(step.op->name); });
  for (const string_view name : names) add(features, name, 0.5);
  Bill fitted;
  each_step(alone, [&](const Piece&, const Step& step) {
    if (step.op->is(property::fitted)) charge(step, fitted);
  });
  add(features, "fitted bits", fitted.total() / 16);
  add(features, "rewrites",
      any_operator([](const Operator& op) { return op.role == Role::rewrite; }));
  add(features, "lists", any_operator([](const Operator& op) { return op.role == Role::gather; }));
  add(features, "rescues",
      any_operator([](const Operator& op) { return op.role == Role::rescue; }));
  return features;
}

}  // namespace ostend::text
