// A rule as code that runs without ostend. docs/export.md describes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ostend/error.hpp"
#include "ostend/options.hpp"
#include "ostend/table.hpp"
#include "ostend/text.hpp"

namespace ostend {

enum class ExportTarget : std::uint8_t { python, duckdb, postgres };

/// "python", "duckdb" or "postgres". Throws an Error for any other name.
ExportTarget export_target(std::string_view name);

struct ExportSettings {
  ExportTarget to = ExportTarget::python;

  /// A table to fit the code to, and to compare it with the rule on.
  std::optional<TableInput> check;

  bool guess = false;  ///< Give a value for the rows that the rule is not sure of as well.
};

/// What the code does on the table that it was checked on. Each value is the rule's.
struct Coverage {
  std::size_t rows = 0;
  std::size_t sure = 0;              ///< Those of which the rule is sure.
  std::size_t sure_covered = 0;      ///< Those of them that get a value.
  std::size_t doubtful_covered = 0;  ///< The others that get one.

  std::string summary() const;
};

struct Exported {
  std::string code;
  std::optional<Coverage> coverage;
  bool covers_nothing = false;  ///< The rule is sure of no row, so the code only gives null.
};

/// The rule has a step that no code could be trusted to do as ostend does.
class Untranslatable : public Error {
 public:
  Untranslatable(std::string_view step, std::string_view why);
};

/// Throws an Untranslatable, or an Error that names a row on which the code and the rule differ.
Exported export_rule(const Rule& rule, const ExportSettings& settings, const Options& options = {});

}  // namespace ostend
