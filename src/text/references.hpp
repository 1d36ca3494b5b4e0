// Which reference tables a rule needs, and how it is given them.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ostend/reference.hpp"
#include "text/doubt/model.hpp"

namespace ostend::text {

/// In the order of the notation.
std::vector<std::string> tables_of(const DecisionList& program);

/// Whether its program or a rival names a table that it has not been given.
bool lacks_tables(const Model& model);

/// Throws an Error if the program is left without a table or a column. Such rivals are dropped.
void bind(Model& model, std::span<const std::shared_ptr<const Reference>> references);

/// Throws an Error unless there is a table behind each pointer, with a name of its own.
void check(std::span<const std::shared_ptr<const Reference>> references);

}  // namespace ostend::text
