#include "text/language/program.hpp"

namespace ostend::text {
namespace {

void change_within(Piece& piece, const std::function<void(Piece&)>& change) {
  for (StepPtr& step : piece.steps) {
    if (!step->operand) continue;
    Piece operand = *step->operand;
    change_within(operand, change);
    Step changed = *step;
    changed.operand = std::make_shared<const Piece>(std::move(operand));
    step = share(std::move(changed));
  }
  change(piece);
}

}  // namespace

void each_piece(const Program& program, const std::function<void(const Piece&)>& visit) {
  with_pieces(program, visit);
}

Program with_pieces(Program program, const std::function<void(Piece&)>& change) {
  for (Branch& branch : program) {
    if (branch.condition) change_within(branch.condition->test, change);
    for (Piece& piece : branch.pieces) change_within(piece, change);
  }
  return program;
}

Program with_steps(const Program& program,
                   const std::function<StepPtr(const Piece&, const StepPtr&)>& change) {
  return with_pieces(program, [&](Piece& piece) {
    for (StepPtr& step : piece.steps) {
      if (step->body) {
        Step changed = *step;
        changed.body = std::make_shared<const Program>(with_steps(
            *step->body, [&](const Piece&, const StepPtr& inner) { return change(piece, inner); }));
        step = share(std::move(changed));
      }
      step = change(piece, step);
    }
  });
}

void each_step(const Program& program,
               const std::function<void(const Piece&, const Step&)>& visit) {
  with_steps(program, [&](const Piece& piece, const StepPtr& step) {
    visit(piece, *step);
    return step;
  });
}

void append(Concatenation& pieces, const Piece& piece) {
  if (piece.is_constant() && !pieces.empty() && pieces.back().is_constant()) {
    pieces.back().constant += piece.constant;
  } else {
    pieces.push_back(piece);
  }
}

}  // namespace ostend::text
