#pragma once

#include <map>
#include <optional>
#include <vector>

#include "search/search.hpp"
#include "text/learning/concatenation_tree.hpp"
#include "text/learning/enumerator.hpp"
#include "text/learning/ranker.hpp"

namespace ostend::text {

struct Fit {
  Concatenation pieces;
  Bits bits = 0;   ///< Its description.
  Bits score = 0;  ///< With the surprise on the rows.
  std::vector<NodeId> nodes;
};

/// Finds the concatenations of invented pieces that fit some of a specification's examples.
class Fitter {
 public:
  Fitter(const Specification& spec, Enumerator& enumerator, Ranker& ranker);

  /// The shortest, without regard to the rows. Null if none fits.
  const Fit* shortest(Mask examples);

  /// The best by score, then its rivals. Empty if none fits. The `shared` pieces are in other
  /// branches already, and so take fewer bits to name.
  const std::vector<Fit>& ranked(Scope scope, const std::vector<NodeId>& shared = {});

 private:
  using Path = search::Candidate;

  std::vector<const Goal*> goals_of(Mask examples, std::vector<std::size_t>& order) const;
  std::vector<ConcatenationTree::Part> parts_for(Mask examples, std::span<const std::size_t> order,
                                                 std::span<const NodeId> shared) const;
  bool hopeless(Mask examples) const;
  std::optional<Fit> spelled_out(Mask examples);

  /// One path by the search that the user chose, or `count` by A*.
  std::vector<Path> search(ConcatenationTree& tree, unsigned count);
  std::vector<Path> settle(ConcatenationTree& tree, Scope scope, unsigned count);
  void add_fits(const ConcatenationTree& tree, const Path& path, Scope scope,
                std::vector<Fit>& fits);

  const Specification& spec_;
  Enumerator& enumerator_;
  Ranker& ranker_;
  Effort& effort_;
  const search::SearchInfo* chosen_;  ///< Null for `auto`.
  std::uint64_t patience_;
  std::map<Mask, std::optional<Fit>> shortest_;
  std::map<std::pair<Scope, std::vector<NodeId>>, std::vector<Fit>> ranked_;
  std::vector<Mask> unfittable_;
};

}  // namespace ostend::text
