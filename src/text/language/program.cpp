#include "text/language/program.hpp"

#include <algorithm>

namespace ostend::text {
namespace {

void change_within(Piece& piece, const std::function<void(Piece&)>& change) {
  for (StepPtr& step : piece.steps) {
    const auto* operand = step->find<Operand>();
    if (operand == nullptr) continue;
    Piece changed = *operand->piece;
    change_within(changed, change);
    step = step.with(Operand{std::make_shared<const Piece>(std::move(changed))});
  }
  change(piece);
}

}  // namespace

void each_piece(const DecisionList& program, const std::function<void(const Piece&)>& visit) {
  with_pieces(program, visit);
}

DecisionList with_pieces(DecisionList program, const std::function<void(Piece&)>& change) {
  for (Branch& branch : program) {
    if (branch.condition) {
      for (Clause& clause : branch.condition->clauses) change_within(clause.test, change);
    }
    for (Piece& piece : branch.pieces) change_within(piece, change);
  }
  return program;
}

DecisionList with_steps(const DecisionList& program,
                        const std::function<StepPtr(const Piece&, const StepPtr&)>& change) {
  return with_pieces(program, [&](Piece& piece) {
    for (StepPtr& step : piece.steps) {
      if (const auto* body = step->find<Body>()) {
        const auto within = [&](const Piece&, const StepPtr& inner) {
          return change(piece, inner);
        };
        step = step.with(
            Body{std::make_shared<const DecisionList>(with_steps(*body->program, within))});
      }
      step = change(piece, step);
    }
  });
}

void each_step(const DecisionList& program,
               const std::function<void(const Piece&, const Step&)>& visit) {
  with_steps(program, [&](const Piece& piece, const StepPtr& step) {
    visit(piece, *step);
    return step;
  });
}

bool names_words(const Step& step) {
  const Pattern* pattern = step.pattern();
  return pattern != nullptr && std::ranges::any_of(pattern->atoms, [](const Atom& atom) {
           return has_kind(atom.literal, kind::alphanumeric);
         });
}

std::vector<std::size_t> columns_of(const DecisionList& program) {
  std::vector<std::size_t> columns;
  each_piece(program, [&](const Piece& piece) {
    for (const std::size_t column : piece.columns) {
      if (std::ranges::count(columns, column) == 0) columns.push_back(column);
    }
  });
  return columns;
}

std::vector<Join> joins_of(const DecisionList& program) {
  std::vector<Join> joins;
  each_step(program, [&](const Piece&, const Step& step) {
    if (const auto* join = step.find<Join>()) joins.push_back(*join);
  });
  return joins;
}

bool fetches(const Piece& piece) {
  return std::ranges::any_of(piece.steps, [](const StepPtr& step) { return step->find<Join>(); });
}

void append(Concatenation& pieces, const Piece& piece) {
  if (piece.is_constant() && !pieces.empty() && pieces.back().is_constant()) {
    pieces.back().constant += piece.constant;
  } else {
    pieces.push_back(piece);
  }
}

}  // namespace ostend::text
