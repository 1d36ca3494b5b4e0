#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "text/learning/candidate.hpp"
#include "text/learning/graph.hpp"

namespace ostend::text {

class Enumerator;

/// A node that has just been added to the graph.
struct Arrival {
  NodeId node;
  Sort sort;
  Bits bits;
  const Operator* last;  ///< Of its piece; null for a cell.

  /// How much later than its bits say it deserves to be worked on, as far as its values look.
  Bits delay;

  /// For text that more steps may follow, and that may be read as a number or a date: how much
  /// later than its bits say.
  std::optional<Bits> read_delay;

  bool is_open = false;  ///< It is text that more steps may follow.
};

/// A cell or a simple part of one, that a condition may test.
struct Subject {
  std::span<const std::optional<std::string_view>> texts;  ///< One for each example.
  bool whole_cell;

  /// Of a whole cell: the same for the sampled rows, and what they are like.
  std::span<const std::string_view> rows;
  const Profile* profile;

  /// Tries steps as a test of it. They cost so many bits less than they would in a piece.
  std::function<void(const Steps& steps, Bits discount)> attempt;
};

/// A family's part in learning from one specification. Its constructor stocks the enumerator's
/// catalogue, and defines the jobs that it will schedule.
class Proposer {
 public:
  explicit Proposer(Enumerator& enumerator);
  virtual ~Proposer() = default;

  /// Derives pieces from a new node, or schedules a job that will.
  virtual void meet(const Arrival&) {}

  virtual void propose_tests(const Subject&) {}

  /// Whole rules that are no concatenation of pieces, of no more bits than the limit.
  virtual std::vector<Candidate> propose_rules(const TextTask&, Bits /*limit*/) { return {}; }

 protected:
  Enumerator& enumerator_;
  const Specification& spec_;
  const Graph& graph_;
  const Store& store_;
  Catalogue& catalogue_;
};

}  // namespace ostend::text
