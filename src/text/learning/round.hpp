#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "text/learning/candidate.hpp"
#include "text/learning/effort.hpp"

namespace ostend::text {

/// Whether the examples are whole cells, or the items of lists in them.
enum class Depth { cells, items };

/// Learns from the `chosen` examples of the task: invents, plans, and invents some more for as
/// long as the best account is unconvincing. `best` is kept up to date, in case of a `Halt`.
void learn_round(const TextTask& task, std::span<const std::size_t> chosen,
                 const Statistics& statistics, Effort& effort, Depth depth,
                 std::vector<Candidate>& best);

/// The shortest lookup that the examples or the rows to fill speak for, however long it is.
std::optional<Candidate> learn_lookup(const TextTask& task, std::span<const std::size_t> chosen,
                                      const Statistics& statistics, Effort& effort);

}  // namespace ostend::text
