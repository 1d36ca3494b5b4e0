#pragma once

#include <cstddef>
#include <optional>

#include "core/random.hpp"
#include "search/candidate.hpp"
#include "search/worker.hpp"

namespace ostend::search {

/// What a proposal has to stay under to be of use: cost + size_price * size <= energy.
struct Bound {
  double energy = infinite;
  double size_price = 0;

  bool admits(Grade grade) const {
    return grade.cost < infinite && grade.energy(size_price) <= energy;
  }
};

/// A problem whose whole programs are changed in place. It holds a current candidate. A search
/// opens a proposal with one `propose` call, scores it, and ends it with `accept` or `undo`.
/// Each thread has a landscape of its own.
class Landscape {
 public:
  virtual ~Landscape() = default;

  virtual const Candidate& current() const = 0;

  /// A small random change. Returns the logarithm of the Hastings ratio, J(y, x) / J(x, y).
  virtual double propose_move(Random& random) = 0;

  /// A candidate to start from, unrelated to the current one.
  virtual void propose_fresh(Random& random) = 0;

  /// A candidate that was current before.
  virtual void propose_jump(const Candidate& candidate) = 0;

  /// A child with parts of both parents.
  virtual void propose_cross(const Candidate& mother, const Candidate& father, Random& random) = 0;

  /// Destroys up to `depth` parts, and proposes the best of up to `tries` ways to repair them.
  /// Each way that it scores is an evaluation, spent from the worker.
  virtual void propose_repair(std::size_t depth, std::size_t tries, Bound bound,
                              Worker& worker) = 0;

  /// The grade of the proposal: exact if the bound admits it, else any that it does not admit.
  virtual Grade score(Bound bound) = 0;

  /// Makes the proposal current. Allowed only after a score that its bound admitted.
  virtual void accept() = 0;
  virtual void undo() = 0;

  /// As for a tree. Zero where all candidates are of one size.
  virtual double size_price() const { return 0; }
};

/// Ends the open proposal at the price of one evaluation. If the bound admits it, it is accepted
/// and offered to the worker, and its grade is returned.
inline std::optional<Grade> settle(Landscape& landscape, Bound bound, Worker& worker) {
  const Grade grade = worker.spend() ? landscape.score(bound) : Grade{};
  if (!bound.admits(grade)) {
    landscape.undo();
    return {};
  }
  landscape.accept();
  if (worker.improves(grade)) worker.offer(landscape.current(), grade);
  return grade;
}

}  // namespace ostend::search
