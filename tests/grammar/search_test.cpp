#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>

#include "grammar/search/enumerator.hpp"
#include "grammar/search/stack_tree.hpp"
#include "grammar/search/subtree_landscape.hpp"
#include "grammar/specification/constraints.hpp"
#include "grammar/synthesis.hpp"
#include "ostend/expression.hpp"
#include "ostend/grammar.hpp"

namespace ostend::grammar {
namespace {

// Each has variables, and so random cases. Among the rules are nested ones, and macros that use a
// parameter twice or in another order.
const std::string words = R"(
  (define-sort W (BitVec 16))
  (define-fun pick ((no W) (yes W) (test W)) W (ite (= test #x0001) yes no))
  (define-fun square ((a W)) W (bvmul a a))
  (synth-fun f ((x W) (y W)) W ((Start W (x y #x0001 (bvneg Start) (square Start) (bvlshr Start #x0002)
    (bvadd Start Start) (bvand Start Start) (bvor Start Start) (bvmul Start Start) (pick Start Start Start)))))
  (declare-var x W) (declare-var y W) (constraint (= (f x y) x)))";

const std::string strings = R"(
  (synth-fun f ((s String)) String ((Start String (S))
    (S String (s "a" " " (str.++ S S) (str.at S I) (str.substr S I I) (str.replace S S S) (int.to.str I) (ite B S S)))
    (I Int (0 1 -1 (+ I I) (- I I) (str.len S) (str.indexof S S I)))
    (B Bool ((= I I) (str.contains S S)))))
  (declare-var s String) (constraint (= (f s) s)))";

const std::string integers = R"(
  (synth-fun f ((x Int) (y Int)) Int ((Start Int (x y 1 (- Start) (+ Start Start Start) (* Start Start) (ite B Start Start)))
    (B Bool ((< Start Start) (not B) (and B B)))))
  (declare-var x Int) (declare-var y Int) (constraint (= (f x y) x)))";

struct Fixture {
  explicit Fixture(const std::string& text, std::size_t rows = 10)
      : problem(problem_of(read_sygus(text, "", guard), budget, guard)), rules(problem) {
    problem.cases.resize(rows);
    for (const Case& known : problem.cases) cases.push_back(&known);
    sample.emplace(problem.function, cases);
  }

  /// Random terms of at most so many rules, that have a value on every row.
  std::vector<std::vector<Step>> terms(std::size_t count, std::size_t most_rules) const {
    SubtreeLandscape landscape(rules, *sample, most_rules);
    Random random(5);
    std::vector<std::vector<Step>> drawn;
    for (std::size_t moves = 1; drawn.size() < count; ++moves) {
      landscape.current().empty() ? landscape.propose_fresh(random)
                                  : void(landscape.propose_move(random));
      if (landscape.score({}).cost < search::infinite) landscape.accept();
      if (moves % 30 != 0) continue;
      auto& steps = drawn.emplace_back();
      for (const RuleId id : landscape.current()) steps.push_back({id});
    }
    return drawn;
  }

  Budget budget{{}, 600};
  Guard guard;
  Problem problem;
  Rules rules;
  std::vector<const Case*> cases;
  std::optional<Sample> sample;
  Arena arena;
};

class AnyGrammar : public testing::TestWithParam<const std::string*> {};
INSTANTIATE_TEST_SUITE_P(, AnyGrammar, testing::Values(&words, &strings, &integers));

TEST_P(AnyGrammar, DerivationsRunAsThePlainInterpreterRunsTheirTerms) {
  Fixture at(*GetParam());
  Evaluator evaluator(at.rules, *at.sample);
  const Goal& goal = at.sample->goal();
  for (const std::vector<Step>& steps : at.terms(300, 25)) {
    const Term term = at.rules.term_of(steps);
    EXPECT_EQ(size_of(term), at.rules.size_of(steps));
    const Word* values = evaluator.run(steps, at.arena);
    for (const Row row : goal.rows) {
      EXPECT_TRUE(same(goal.sort, values[row], *evaluate(term, at.sample->inputs(row), at.arena)))
          << print(term);
    }
  }
}

TEST_P(AnyGrammar, SavingAndLoadingChangesNothing) {
  const Fixture at(*GetParam());
  const std::string definitions =
      "(define-fun pick ((no (BitVec 16)) (yes (BitVec 16)) (test (BitVec 16))) (BitVec 16) no)"
      "(define-fun square ((a (BitVec 16))) (BitVec 16) (pick a a a))";
  for (const std::vector<Step>& steps : at.terms(100, 25)) {
    const std::string printed = print_definition(at.problem.function, at.rules.term_of(steps));
    EXPECT_EQ(Expression::load(Expression::parse(definitions + printed).save()).notation(),
              "(" + printed + ")");
  }
}

TEST_P(AnyGrammar, AutoMatchesAnyTermAndOnRequestIsNoLarger) {
  Fixture at(*GetParam());
  for (const bool smallest : {false, true}) {
    for (const std::vector<Step>& steps : at.terms(25, smallest ? 6 : 11)) {
      const Term target = at.rules.term_of(steps);
      Problem problem = at.problem;
      problem.prove = nullptr;
      problem.reference = nullptr;
      for (Case& known : problem.cases) known.output = evaluate(target, known.calls[0], at.arena);
      Budget budget(Options().set("threads", 2).set("grammar.smallest", smallest ? 1 : 0), 600);
      const Answer answer = synthesize(problem, budget);
      ASSERT_EQ(answer.outcome.status, Status::solved) << print(target);
      for (const Case& known : problem.cases) {
        EXPECT_TRUE(
            same(target->sort, *evaluate(answer.term, known.calls[0], at.arena), *known.output));
      }
      EXPECT_TRUE(!smallest || (answer.smallest && size_of(answer.term) <= size_of(target)))
          << print(target);
    }
  }
}

TEST_P(AnyGrammar, TheBankIsTheSameForAnyNumberOfThreads) {
  const Fixture at(*GetParam());
  std::set<std::vector<std::string>> banks;
  for (const unsigned threads : {1, 3}) {
    ThreadPool pool(threads);
    Bank bank(at.rules, *at.sample);
    Enumerator enumerator(bank, Enumerator::Order::promise, pool);
    for (std::uint64_t left = 200'000; left > 0;) left -= enumerator.run_batch(left);
    std::vector<std::string> terms{std::to_string(enumerator.terms())};
    for (TermId term = 0; term < bank[Rules::start].count(); term += 37) {
      terms.push_back(print(at.rules.term_of(bank.derivation(Rules::start, term).steps)));
    }
    EXPECT_GT(terms.size(), 20);
    banks.insert(terms);
  }
  EXPECT_EQ(banks.size(), 1);
}

TEST(StackTree, TermsWithEqualValuesShareAState) {
  const Fixture at(
      "(synth-fun f ((x Int) (y Int)) Int ((Start Int (x y (+ Start Start)))))"
      "(declare-var x Int) (declare-var y Int) (constraint (= (f x y) (+ x y)))");
  StackTree tree(at.rules, *at.sample, 10);
  const search::State sum = tree.step(tree.step(tree.step(search::start_state, 0), 1), 2);
  EXPECT_EQ(sum, tree.step(tree.step(tree.step(search::start_state, 1), 0), 2));
  EXPECT_EQ(tree.cost(sum, search::infinite), 0);
  EXPECT_EQ(tree.step(sum, 2), search::dead_state);
  EXPECT_EQ(print(at.rules.term_of(tree.best_term({0, 1, 0, 2}))), "(+ y x)");
}

/// With the exact ratio, a chain that ignores the cost visits all terms equally often.
TEST(SubtreeLandscape, TheHastingsRatioIsExact) {
  const Fixture at(
      "(synth-fun f ((x Int)) Int ((Start Int (x 1 (- Start) (+ Start Start) (ite B Start Start)))"
      "(B Bool (true (not B))))) (declare-var x Int) (constraint (= (f x) x))",
      1);
  SubtreeLandscape landscape(at.rules, *at.sample, 5);
  Random random(7);
  landscape.propose_jump({0});
  landscape.accept();
  constexpr int moves = 1'000'000;
  std::map<search::Candidate, double> visits;
  for (int move = 0; move < moves; ++move) {
    const double log_ratio = landscape.propose_move(random);
    if (-random.exponential() < log_ratio && landscape.score({}).cost < search::infinite) {
      landscape.accept();
    }
    ++visits[landscape.current()];
  }
  // By size: 2, 2, 6, 18 and 58 terms.
  ASSERT_EQ(visits.size(), 86);
  for (const auto& [term, count] : visits) EXPECT_NEAR(count * 86 / moves, 1, 0.15);
}

TEST(OwnGrammar, ABranchAvoidsAFunctionThatHasNoResult) {
  using List = std::vector<int>;
  Grammar<int(List)> grammar("xs");
  grammar.constant("0", 0)
      .function("empty", [](const List& items) { return items.empty(); })
      .function("last",
                [](const List& items) {
                  return items.empty() ? std::nullopt : std::optional(items.back());
                })
      .branch<int>();
  const auto learned = grammar.learn({{List{4, 5}, 5}, {List{}, 0}, {List{7}, 7}});
  EXPECT_EQ(learned.outcome.status, Status::solved);
  EXPECT_EQ(learned.function->notation(), "if(empty(xs), 0, last(xs))");
  EXPECT_EQ((*learned.function)({}), 0);
}

TEST(OwnGrammar, AnOracleIsOnlyTested) {
  Grammar<long(long, long)> grammar("a", "b");
  grammar.function("add", std::plus<long>(), 1, std::minus<long>())
      .function("negate", std::negate<long>());
  const auto learned =
      grammar.learn([](long a, long b) { return 2 * a - b; }, {{1, 2}, {30, 7}, {-5, 11}});
  EXPECT_EQ(learned.outcome.status, Status::tested);
  EXPECT_EQ((*learned.function)(100, 1), 199);
}

}  // namespace
}  // namespace ostend::grammar
