#pragma once

#include <string>
#include <string_view>

#include "core/json.hpp"
#include "text/doubt/model.hpp"

namespace ostend::text {

std::string save_model(const Model& model);

/// Reads any version of the format.
Model load_model(std::string_view saved, const std::string& file);

/// The field `doubt` of a rule saved in version 1, as version 2 has it. It doubts the same rows.
Fields migrate_doubt(const Fields& doubt, const Model& model);

}  // namespace ostend::text
