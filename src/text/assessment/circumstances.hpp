// The named features of a rule and its examples that all its odds depend on.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "text/assessment/evidence.hpp"

namespace ostend::text {

/// Only those that are not zero.
using Features = std::vector<std::pair<std::string_view, float>>;

void add(Features& features, std::string_view name, float value);

/// Adds a term of the group for each.
void charge(const Features& features, std::string_view group, std::string_view name, Bill& bill);

/// Whether the rule is shorter than the outputs that it meets, spelled out. If not, it is no rule.
bool compresses(const Candidate& candidate, std::span<const std::string_view> outputs);

/// Whether the examples have a few results that repeat.
bool gives_labels(const Evidence& evidence);

/// How many words the program looks for that only one example has, and no sampled row.
std::size_t lone_words(const DecisionList& program, const Evidence& evidence);

Features circumstances_of_rule(const Candidate& best, const Evidence& evidence);

/// `examples` are the indices of those that take the branch.
Features circumstances_of_branch(const DecisionList& program, std::size_t branch,
                                 const Evidence& evidence, std::span<const std::size_t> examples);

/// Whether the piece's result on the row goes on with the same word or number as its neighbour's.
bool runs_on(const Concatenation& pieces, std::size_t piece, Cells cells);

}  // namespace ostend::text
