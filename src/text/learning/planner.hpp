#pragma once

#include <map>
#include <optional>
#include <vector>

#include "text/learning/candidate.hpp"
#include "text/learning/conditions.hpp"
#include "text/learning/fitter.hpp"

namespace ostend::text {

/// Accounts for a specification's examples with the pieces invented so far: by one concatenation,
/// by several under conditions, or by taking some examples for mistakes. The score decides.
class Planner {
 public:
  /// `splits` is filled when it is first needed, and can serve the next planner of the
  /// specification.
  Planner(const Specification& spec, Enumerator& enumerator,
          std::optional<std::vector<Split>>& splits);

  /// Adds the accounts without branches or mistakes.
  void try_concatenations();

  /// Adds the others, where they can come within the margin of the best.
  void try_the_rest();

  /// Adds a candidate that has its description length, and gives it its score.
  void consider(Candidate candidate);

  /// The best, then those within the margin.
  std::vector<Candidate> candidates() const;

  /// No candidate with a higher score is of use.
  Bits bound() const;

  /// The weights in a candidate's score, for fitting them.
  Bill::Lines terms_of(const Candidate& candidate);

 private:
  /// The examples of each branch in turn.
  struct Plan {
    std::vector<Mask> groups;
    Bits bits = 0;
  };

  /// One branch of a plan, with the rivals of its condition and of its concatenation.
  struct Arm {
    std::vector<const Split*> splits;  ///< Null stands for no condition.
    const std::vector<Fit>* fits = nullptr;
    Mask examples = 0;
  };

  std::vector<Plan> plans(Mask examples, Bits limit, std::size_t branches);
  std::optional<Plan> best_plan(Mask examples, Bits limit, std::size_t branches);
  bool fails_on(const Concatenation& pieces, Mask examples);
  std::vector<Arm> arms_of(const Plan& plan, const std::vector<const Split*>& chosen);
  Candidate assemble(const std::vector<Arm>& arms, std::size_t arm, std::size_t split,
                     std::size_t fit) const;
  void realise(const Plan& plan);
  void try_branches(Mask examples);
  void try_mistakes();
  Mask fitted_by(const DecisionList& program);
  Mask slips_of(const std::vector<Candidate>& candidates);
  bool is_ambiguous(const DecisionList& program, const Goal& goal) const;
  void charge_mistakes(Candidate& candidate);
  void charge_pieces(const Concatenation& pieces, std::span<const Goal* const> goals, Bill& bill);

  const Specification& spec_;
  Enumerator& enumerator_;
  Effort& effort_;
  std::optional<std::vector<Split>>& splits_;
  Ranker ranker_;
  Fitter fitter_;
  Interpreter interpreter_;
  std::vector<Candidate> candidates_;

  /// For a set of examples: its best plan, or else a limit that no plan is below.
  std::map<Mask, std::pair<std::optional<Plan>, Bits>> best_plans_;
  std::uint64_t work_limit_ = 0;
};

}  // namespace ostend::text
