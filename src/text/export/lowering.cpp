#include "text/export/lowering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/random.hpp"
#include "ostend/export.hpp"
#include "text/language/interpreter.hpp"

namespace ostend::text {
namespace {

using namespace core;
using std::size_t;

/// Thrown when a column's alphabet has changed under what was lowered so far.
struct Narrowed {};

constexpr size_t most_terms = 12;

Role role_of(const StepPtr& step) { return step->op->role; }

bool is_open(const Chars& alphabet) { return alphabet.contains(0x10ffff); }

/// `then` where the test holds and else null, less the tests that are known to hold by now.
Expr provided(const Expr& test, Exprs& known, const auto& then) {
  Exprs open = conjuncts(test);
  std::erase_if(open, [&](const Expr& part) { return std::ranges::count(known, part) > 0; });
  known.insert(known.end(), open.begin(), open.end());
  return choose(all(open), then(), none());
}

Expr assemble_from(std::span<const LoweredBranch> branches, size_t at,
                   std::span<const Exprs> by_branch, Exprs known) {
  if (at == branches.size()) return none();
  const LoweredBranch& branch = branches[at];
  return provided(branch.understood, known, [&] {
    Exprs inside = known;
    std::ranges::copy(conjuncts(branch.taken), std::back_inserter(inside));
    const Expr guard = at < by_branch.size() ? all(by_branch[at]) : truth(true);
    const Expr result =
        provided(all({branch.body.has_value(), guard}), inside, [&] { return branch.body.value; });
    return choose(branch.taken, result, assemble_from(branches, at + 1, by_branch, known));
  });
}

}  // namespace

Expr Lowered::has_value() const {
  Exprs tests;
  for (const Check& check : checks) tests.push_back(check.test);
  return all(tests);
}

Expr Lowered::understood() const {
  Expr rest = truth(true);
  for (size_t at = checks.size(); at-- > 0;) rest = choose(checks[at].test, rest, checks[at].fails);
  return rest;
}

Expr Lowered::knows(Known wanted) const {
  Expr found = truth((parts.back().second & wanted) == wanted);
  for (size_t at = parts.size() - 1; at-- > 0;) {
    found = choose(parts[at].first, truth((parts[at].second & wanted) == wanted), found);
  }
  return found;
}

Partial first_of(std::span<const Partial> terms) {
  Partial first = terms.back();
  for (size_t at = terms.size() - 1; at-- > 0;) {
    const auto& [present, value] = terms[at];
    // The first test tells the layouts apart.
    const Exprs tests = conjuncts(present);
    first = {choose(tests[0], all({tests.begin() + 1, tests.end()}), first.present),
             choose(tests[0], value, first.value)};
  }
  return first;
}

Expr trial_text() { return cell("", all_chars(), anything()); }

bool agrees(const Step& step, const Regex& form, const Partial& term, Known known) {
  constexpr int trials = 400;
  Random random(0);
  Evaluator evaluator;
  Interpreter interpreter;
  const Texts names{""};
  for (int trial = 0; trial < trials; ++trial) {
    const std::string text = instance(form, random);
    const Scope scope{names, {&text, 1}};
    if (!evaluator.holds(term.present, scope)) continue;
    Value value{text};
    interpreter.load({});
    if (!step.op->apply(step, value, interpreter) || value.known != known) return false;
    const Digits& digits = term.value->digits;
    const auto shown = [&](std::optional<Decimal> number) {
      return number && digits.cut ? rounded(*number, Rounding::toward_zero, {1, digits.scale})
                                  : number;
    };
    if (shown(evaluator.get<Decimal>(term.value, scope)) != shown(value.number)) return false;
  }
  return true;
}

Lowering::Lowering(std::vector<Column> columns, std::span<const Texts> specimens)
    : columns_(std::move(columns)), specimens_(specimens) {
  for (const Column& column : columns_) names_.push_back(column.name);
}

std::vector<LoweredBranch> Lowering::lower(const DecisionList& program) {
  for (leeway_ = specimens_.empty() ? Leeway::widest : Leeway::wide;;) {
    scopes_.clear();
    for (const Texts& cells : specimens_) scopes_.push_back({names_, cells});
    item_.reset();
    depth_ = 0;
    operator_ = nullptr;
    try {
      return branches(program);
    } catch (const Narrowed&) {
      continue;
    } catch (const Unfaithful& failure) {
      if (leeway_ == Leeway::least)
        throw Untranslatable(operator_ ? operator_->name : "", failure.why);
      leeway_ = static_cast<Leeway>(static_cast<int>(leeway_) + 1);
    }
  }
}

Expr Lowering::cell(size_t column) const {
  const auto& [name, alphabet, seen, restricted, form] = columns_[column];
  return core::cell(name, restricted ? alphabet : all_chars(), form);
}

void Lowering::hold_to(size_t column, const Regex& form) {
  Column& held = columns_[column];
  held.form = form;
  if (is_open(chars_in(form))) return;
  // The form is then the only test, so it has to keep to what the steps can handle.
  if (held.restricted) held.form = within(form, held.alphabet);
  held.alphabet = held.seen = chars_in(held.form);
  held.restricted = true;
}

Exprs Lowering::restrictions(const Lowering* known) const {
  Exprs tests;
  for (const auto& [name, alphabet, seen, restricted, form] : columns_) {
    tests.push_back(search(core::cell(name, all_chars(), anything()), whole(form)));
    if (restricted)
      tests.push_back(search(core::cell(name, all_chars(), form), whole(repeat(one_of(alphabet)))));
  }
  const Exprs others = known != nullptr ? known->restrictions() : Exprs();
  std::erase_if(tests, [&](const Expr& test) { return std::ranges::count(others, test) > 0; });
  return tests;
}

std::vector<LoweredBranch> Lowering::branches(const DecisionList& program) {
  const std::vector<Scope> before = scopes_;
  std::vector<LoweredBranch> lowered;
  for (const auto& [condition, pieces] : program) {
    LoweredBranch branch{truth(true), truth(true)};
    if (condition) {
      Exprs clauses;
      for (const auto& [test, negated] : condition->clauses) {
        const Lowered tested = piece(test);
        branch.understood = all({branch.understood, tested.understood()});
        clauses.push_back(negated ? negation(tested.has_value()) : tested.has_value());
      }
      branch.taken = condition->any ? any(clauses) : all(clauses);
    }
    std::vector<Scope> open = std::exchange(scopes_, scopes_where(branch.taken));
    branch.body = concatenation(pieces);
    if (!condition && lowered.size() + 1 < program.size()) {
      branch = {branch.body.understood(), branch.body.has_value(), {branch.body.value}};
    }
    scopes_ = std::move(open);
    scopes_ = scopes_where(negation(branch.taken));
    lowered.push_back(std::move(branch));
  }
  scopes_ = before;
  return lowered;
}

Lowered Lowering::concatenation(const Concatenation& pieces) {
  Lowered joined;
  Exprs values;
  for (const Piece& one : pieces) {
    const Lowered lowered = piece(one);
    std::ranges::copy(lowered.checks, std::back_inserter(joined.checks));
    values.push_back(lowered.value);
  }
  joined.value = concat(values);
  return joined;
}

Lowered Lowering::piece(const Piece& piece) {
  const auto outer = reading_;
  if (!item_) reading_ = piece.columns;
  Exprs cells;
  for (const size_t column : piece.columns) cells.push_back(item_ ? *item_ : cell(column));
  Lowered value{cells.empty()       ? core::text(piece.constant)
                : cells.size() == 1 ? cells[0]
                                    : core::apply(Op::list, cells)};
  apply(piece.steps, value);
  reading_ = outer;
  return value;
}

void Lowering::apply(std::span<const StepPtr> steps, Lowered& value) {
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    if (value.value->sort == Sort::list) {
      const auto first =
          std::exchange(step, std::ranges::find(step, steps.end(), Role::gather, role_of));
      value.item_steps = {first, step};
    } else {
      value.source = value.value;
    }
    const Operator* outer = std::exchange(operator_, (*step)->op);
    if (operator_->lower == nullptr) throw Untranslatable(operator_->name, "");
    operator_->lower(**step, value, *this);
    operator_ = outer;
  }
}

Lowered Lowering::operand(const Step& step, Lowered& value) {
  Lowered other = piece(*step.get<Operand>().piece);
  std::ranges::copy(other.checks, std::back_inserter(value.checks));
  return other;
}

void Lowering::run_on(const DecisionList& body, Lowered& value) {
  const std::optional<Expr> outer = std::exchange(item_, value.value);
  const std::vector<LoweredBranch> lowered = branches(body);
  item_ = outer;
  Lowered::Check check{truth(false), truth(true)};
  value.value = lowered.back().body.value;
  for (size_t at = lowered.size(); at-- > 0;) {
    const auto& [understood, taken, result] = lowered[at];
    value.value = choose(taken, result.value, value.value);
    check = {all({understood, choose(taken, result.has_value(), check.test)}),
             all({understood, choose(taken, result.understood(), check.fails)})};
  }
  value.checks.push_back(check);
}

Chars Lowering::alphabet(const Lowered& value) {
  if (!is_open(value.value->alphabet)) return value.value->alphabet;
  bool changed = false;
  walk(value.value, [&](const Expr& part) {
    for (Column& column : columns_) {
      const bool is_it = part->op == Op::cell && part->constant == Constant(column.name);
      changed |= is_it && !std::exchange(column.restricted, true);
    }
    return true;
  });
  for (const size_t column : reading_) changed |= !std::exchange(columns_[column].restricted, true);
  if (changed) throw Narrowed{};
  throw Unfaithful{"its text may hold any character"};
}

Chars Lowering::avoid(const Lowered& value, const Chars& awkward) {
  const Chars present = alphabet(value) & awkward;
  bool changed = false;
  for (const size_t column : reading_) {
    const Chars spare = (present & columns_[column].alphabet) - columns_[column].seen;
    changed |= !spare.isEmpty();
    columns_[column].alphabet.removeAll(spare);
  }
  if (changed) throw Narrowed{};
  return present;
}

std::vector<Scope> Lowering::scopes_where(const Expr& test) {
  std::vector<Scope> found;
  std::ranges::copy_if(scopes_, std::back_inserter(found),
                       [&](const Scope& scope) { return evaluator_->holds(test, scope); });
  return found;
}

Texts Lowering::seen(const Lowered& value) {
  Texts texts;
  std::set<std::string> known;
  for (const Scope& scope : scopes_where(value.has_value())) {
    const auto text = evaluator_->get<std::string>(value.value, scope);
    if (text && known.insert(*text).second) texts.push_back(*text);
  }
  return texts;
}

Lowered Lowering::item(const Lowered& list, Expr value) {
  Lowered lowered{std::move(value)};
  apply(list.item_steps, lowered);
  return lowered;
}

Expr Lowering::items(Lowered& list, const Regex* kept) {
  if (list.value->op == Op::list) {
    std::vector<Lowered> each;
    for (const Expr& one : list.value->args) each.push_back(item(list, one));
    const auto never_fails = [](const Lowered& one) { return one.understood() == one.has_value(); };
    if (std::ranges::all_of(each, never_fails)) {
      Exprs values;
      for (const Lowered& one : each) {
        list.assumes(one.understood());
        values.push_back(one.value);
      }
      return core::apply(Op::list, values);
    }
  }
  const Expr variable = item_of(list.value, ++depth_);
  const Expr concerned = kept != nullptr ? search(variable, *kept) : truth(true);
  std::vector<Scope> inner;
  for (Scope scope : scopes_where(list.has_value())) {
    scope.items.resize(depth_ + 1);
    for (std::string& text : evaluator_->get<Texts>(list.value, scope).value_or(Texts())) {
      scope.items.back() = std::move(text);
      if (evaluator_->holds(concerned, scope)) inner.push_back(scope);
    }
  }
  std::swap(scopes_, inner);
  const Lowered one = item(list, variable);
  std::swap(scopes_, inner);
  --depth_;

  if (const Expr odd = all({concerned, negation(one.understood())}); !is_never(odd)) {
    const Expr odd_items = map(list.value, variable, odd, variable);
    list.assumes(compare(Op::equal, core::apply(Op::size, {odd_items}), count(0)));
  }
  if (kept == nullptr) return map(list.value, variable, one.has_value(), one.value);
  return map(list.value, variable, truth(true),
             choose(all({concerned, one.has_value()}), one.value, variable));
}

std::vector<Partial> Lowering::terms(Lowered& list) {
  std::vector<Partial> places;
  if (list.value->op == Op::list) {
    for (const Expr& one : list.value->args) places.push_back({truth(true), one});
  } else {
    const Expr size = core::apply(Op::size, {list.value});
    int most = scopes_.empty() ? 6 : 2;
    for (const Scope& scope : scopes_where(list.has_value())) {
      most = std::max(
          most, static_cast<int>(evaluator_->get<Decimal>(size, scope).value_or(Decimal{}).units));
    }
    if (std::cmp_greater(most, most_terms))
      throw Unfaithful{fmt::format("its lists have more than {} numbers", most_terms)};
    list.assumes(compare(Op::at_most, size, count(most)));
    for (int n = 1; n <= most; ++n)
      places.push_back({compare(Op::at_most, count(n), size), nth(list.value, n)});
  }
  for (Partial& term : places) {
    const Lowered one = item(list, term.value);
    list.assumes(any({negation(term.present), one.understood()}));
    term = {all({term.present, one.has_value()}), one.value};
  }
  return places;
}

Expr assemble(std::span<const LoweredBranch> branches, const Exprs& first,
              std::span<const Exprs> by_branch) {
  Exprs known;
  return provided(all(first), known, [&] { return assemble_from(branches, 0, by_branch, known); });
}

}  // namespace ostend::text
