// Arithmetic between two numbers of a row.

#include <functional>

#include "text/families/family.hpp"
#include "text/families/scales.hpp"
#include "text/learning/written_numbers.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string_view;

template <int Sign>
std::optional<Decimal> by_percent(Decimal a, Decimal percent) {
  const auto factor = sum({100}, {Sign * percent.units, percent.scale});
  const auto scaled = factor ? product(a, *factor) : factor;
  return scaled ? product(*scaled, {1, 2}) : scaled;
}

constexpr auto table = std::to_array<Operator>({
    {"add", R::compute, 4, takes<Operand>, with_operand<sum>, 0, N, N},
    {"subtract", R::compute, 4, takes<Operand>, with_operand<difference>, 0, N, N},
    {"multiply", R::compute, 4, takes<Operand>, with_operand<product>, 0, N, N},
    {"divide", R::compute, 5, takes<Operand>, with_operand<quotient>, 0, N, N},
    {"add_percent", R::compute, 6, takes<Operand>, with_operand<by_percent<1>>, 0, N, N},
    {"subtract_percent", R::compute, 6, takes<Operand>, with_operand<by_percent<-1>>, 0, N, N},
});

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator), written_(lesson_) {}

  void meet(const Arrival& arrival) override {
    if (arrival.sort == Sort::number && lesson_.computes) {
      enumerator_.schedule(arrival.node, combine_, arrival.delay + 4);
    }
  }

 private:
  /// Every column's own number is an operand, and so many others.
  static constexpr size_t most_other_operands = 32;

  struct Numbers {
    NodeId node;
    std::vector<double> values;  ///< NaN where there is none.
  };

  /// Tries arithmetic with each of the numbers before this one, and keeps what the outputs show.
  void combine(NodeId node) {
    const bool own = graph_.shortest_piece(node).steps.size() == 1;
    if (!own && ++others_ > most_other_operands) return;
    Numbers fresh{node};
    for (const std::optional<Value>& value : enumerator_.values_of(node)) {
      fresh.values.push_back(value ? value->number.approximate() : NAN);
    }
    for (const Numbers& other : met_) {
      attempt(other, "add", fresh, std::plus());
      attempt(other, "multiply", fresh, std::multiplies());
      attempt_one_way(fresh, other);
      attempt_one_way(other, fresh);
    }
    met_.push_back(std::move(fresh));
  }

  void attempt_one_way(const Numbers& left, const Numbers& right) {
    attempt(left, "subtract", right, std::minus());
    attempt(left, "divide", right, std::divides());
    attempt(left, "add_percent", right, [](double a, double b) { return a + a * b / 100; });
    attempt(left, "subtract_percent", right, [](double a, double b) { return a - a * b / 100; });
  }

  /// Most pairs lead nowhere, which floating point is enough to see.
  void attempt(const Numbers& left, string_view name, const Numbers& right, const auto& combine) {
    const size_t examples = lesson_.goals.size();
    size_t shown = 0;
    for (size_t at = 0; at < examples; ++at) {
      shown += written_.resembles(at, combine(left.values[at], right.values[at])) ? 1 : 0;
    }
    lesson_.effort.spend(examples);
    if (2 * shown <= examples) return;
    enumerator_.derive(left.node, Steps{on_number(name, enumerator_.operand(right.node))});
  }

  WrittenNumbers written_;
  std::vector<Numbers> met_;
  size_t others_ = 0;
  Enumerator::Job combine_ = enumerator_.define([this](NodeId node) { combine(node); });
};

}  // namespace

const Family arithmetic{table, make<Proposals>};

}  // namespace ostend::text::families
