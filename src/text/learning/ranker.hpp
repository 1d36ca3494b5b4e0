#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "text/learning/graph.hpp"
#include "text/learning/specification.hpp"
#include "text/learning/surprise.hpp"

namespace ostend::text {

/// The examples that something must fit, and the rows to fill that it will be used on.
struct Scope {
  Mask examples = 0;
  Mask rows = 0;

  auto operator<=>(const Scope&) const = default;
};

/// Weighs pieces and programs by the rows still to fill. A score is a description length in two
/// parts: the piece itself, and how its results on those rows differ from those on the examples.
class Ranker {
 public:
  struct Ranked {
    Piece piece;
    Bits bits;
    Bits score;
  };

  Ranker(const Specification& spec, Graph& graph, Bits margin);

  Bits margin() const { return margin_; }

  /// The node's best piece, then those within the margin. Few of them are alike on all the rows.
  const std::vector<Ranked>& pieces(NodeId node, Scope scope);

  /// Null unless `pieces` has been asked for these.
  const std::vector<Ranked>* known(NodeId node, Scope scope) const;

  /// The second part of a program's score, by the examples in the mask.
  void charge_surprise(const DecisionList& program, Mask examples, Bill& bill);
  Bits surprise(const DecisionList& program, Mask examples);

 private:
  /// Adds what the piece costs on this table, and gives a hash of its results on the rows. Stops
  /// early once the surprise is past the limit.
  std::size_t weigh(const Piece& piece, Scope scope, Bits limit, Bill& bill);
  void charge_misfit(const Piece& piece, Scope scope, Surprise& surprise, Bill& bill);
  std::string_view content(std::size_t column);

  const Specification& spec_;
  Graph& graph_;
  Effort& effort_;
  Bits margin_;

  Interpreter interpreter_;
  std::map<std::size_t, std::string_view> contents_;
  std::map<std::tuple<NodeId, Scope>, std::vector<Ranked>> ranked_;
};

}  // namespace ostend::text
