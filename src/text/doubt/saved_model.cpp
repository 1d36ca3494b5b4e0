#include "text/doubt/saved_model.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/messages.hpp"
#include "core/saved.hpp"
#include "ostend/error.hpp"
#include "text/doubt/fingerprints.hpp"
#include "text/language/limits.hpp"
#include "text/language/notation.hpp"

namespace ostend::text {
namespace {

constexpr int version = 2;

constexpr auto convention_names =
    std::to_array<std::string_view>({"month first", "day first", "decimal point", "decimal comma"});

/// The shortest decimal that reads back as the same odds.
double shortest(Odds odds) { return std::stod(fmt::format("{}", odds)); }

std::string hexadecimal(Trait trait, const TraitValues& values) {
  if (info(trait).values != TraitInfo::Values::labels) return fmt::format("{:x}", values.flags);
  return absl::StrJoin(values.labels, ",", [](std::string* out, std::uint64_t label) {
    *out += fmt::format("{:x}", label);
  });
}

/// A watch is one line of the file: its odds, its rare odds, the values seen and those common.
Json to_json(const Watched& watched, const Model& model) {
  Json saved = Json::object();
  if (watched.focus == focus::piece) saved["piece"] = watched.index;
  if (watched.is_cell()) {
    saved[watched.focus == focus::cell ? "cell" : "other_cell"] = model.columns[watched.index];
  }
  if (!watched.deciles.empty()) saved["deciles"] = watched.deciles;
  Json& lines = saved["traits"] = Json::object();
  for (const auto& [trait, seen, common, odds, rare_odds] : watched.watches) {
    lines[std::string(info(trait).name)] = fmt::format(
        "{} {} {} {}", odds, rare_odds, hexadecimal(trait, seen), hexadecimal(trait, common));
  }
  return saved;
}

class Loader {
 public:
  explicit Loader(const std::string& file) : file_(file) {}

  Model model(const Fields& saved) {
    if (saved.contains("rules")) throw Error({file_}, "this holds the rules of several columns");
    model_.columns = saved.at("columns").get<std::vector<std::string>>();
    require(model_.columns.size() <= limits::columns, "it has too many columns");
    model_.target = saved.at("target");
    model_.program = program(saved.at("rule"));
    if (saved.contains("data")) require_same_data(saved["data"]);
    const Fields& doubt = saved.at("doubt");
    read_doubt(saved.at("version") == 1 ? migrate_doubt(doubt, model_) : doubt);
    return std::move(model_);
  }

 private:
  void require(bool condition, std::string_view cause) const {
    if (!condition) throw Error({file_}, fmt::format("the saved rule is damaged: {}", cause));
  }

  void require_same_data(const Fields& data) const {
    const Fields& then = data.at("steps");
    for (const auto& [step, fingerprint] : fingerprints(model_.program)) {
      if (then.value(step, fingerprint) == fingerprint) continue;
      const std::string release = data.at("release");
      const std::string cause = release == data_release()
                                    ? "the data of iso-codes or ICU has changed since it was saved"
                                    : fmt::format("it was saved under {}, and this is {}",
                                                  printable(release), data_release());
      throw Error({file_}, fmt::format("the rule's step {} may give other values here: {}. Learn "
                                       "the rule again, or accept that by deleting the step's "
                                       "line under \"data\" in the file",
                                       step, cause));
    }
  }

  void read_doubt(const Fields& doubt) {
    model_.least_confidence = doubt.at("least_confidence");
    require(model_.least_confidence > 0 && model_.least_confidence < 1,
            "its least confidence is not between 0 and 1");
    model_.calibration.confidences = doubt.value("calibration", Calibration::knots);
    require(model_.calibration.is_valid(), "its calibration does not rise from 0 to 1");
    model_.check_below = doubt.at("check_below");
    require(doubt.at("rivals").size() <= limits::rivals, "it has too many rivals");
    for (const Fields& rival : doubt.at("rivals")) {
      model_.rivals.push_back({program(rival.at("rule")), odds(rival.at("odds")),
                               odds(rival.at("failing_odds")), rival.at("always")});
    }
    for (const Fields& assumption : doubt.at("assumptions")) assume(assumption);
    model_.agreed_shapes = doubt.at("agreed_shapes").get<std::vector<std::string>>();
    model_.masks = doubt.value("masks", model_.masks);
    for (const std::vector<std::string>& masks : model_.masks) {
      require(masks.size() == columns_of(model_.program).size(), misfit);
    }
    model_.formula_starts = doubt.at("formula_starts");

    const Fields& branches = doubt.at("branches");
    require(branches.empty() || branches.size() == model_.program.size(), misfit);
    for (const Fields& branch : branches) {
      const Concatenation& pieces = model_.program[model_.branches.size()].pieces;
      BranchDoubt& own = model_.branches.emplace_back(BranchDoubt{odds(branch.at("odds"))});
      for (const Fields& one : branch.at("watched")) own.watched.push_back(watched(one, pieces));
    }

    const std::string every_row = doubt.at("every_row");
    for (const Doubt known : {Doubt::none, Doubt::cut_short, Doubt::unfit}) {
      if (name(known) == every_row) model_.every_row = known;
    }
    require(name(model_.every_row) == every_row, "there is no doubt " + quote(every_row));
  }

  DecisionList program(const std::string& notation) {
    const std::size_t listed = model_.columns.size();
    DecisionList parsed;
    try {
      parsed = parse(notation, model_.columns, "");
    } catch (const Error& error) {
      require(false, error.what());
    }
    require(model_.columns.size() == listed, "it reads a column that it does not list");
    return parsed;
  }

  std::size_t column(const std::string& name) const {
    const auto found = std::ranges::find(model_.columns, name);
    require(found != model_.columns.end(), "it does not list the column " + quote(name));
    return found - model_.columns.begin();
  }

  void assume(const Fields& saved) {
    const auto* convention =
        std::ranges::find(convention_names, saved.at("convention").get<std::string>());
    require(convention != convention_names.end(), "it assumes an unknown convention");
    model_.assumptions.push_back({.column = column(saved.at("column")),
                                  .convention = Convention(convention - convention_names.begin()),
                                  .shown = saved.at("shown"),
                                  .contrary = saved.value("contrary_row", no_row),
                                  .mixed = saved.at("mixed")});
  }

  Odds odds(Odds saved) const {
    require(saved >= 0 && std::isfinite(saved), "it has odds that are negative or infinite");
    return saved;
  }

  Watched watched(const Fields& saved, const Concatenation& pieces) const {
    Watched found{.deciles = saved.value("deciles", std::vector<double>())};
    require(found.deciles.size() < 10, misfit);
    if (saved.contains("piece")) {
      found.focus = focus::piece;
      found.index = saved["piece"];
      require(found.index < pieces.size() && !pieces[found.index].is_constant(), misfit);
    } else if (saved.contains("cell") || saved.contains("other_cell")) {
      found.focus = saved.contains("cell") ? focus::cell : focus::other;
      found.index = column(saved[found.focus == focus::cell ? "cell" : "other_cell"]);
    }
    for (const auto& [trait, line] : saved.at("traits").items()) {
      found.watches.push_back(watch(trait, line));
    }
    std::ranges::sort(found.watches, {}, &Watch::trait);
    return found;
  }

  Watch watch(const std::string& name, const std::string& line) const {
    const std::optional<Trait> trait = find_trait(name);
    if (!trait) {
      throw Error({file_},
                  fmt::format("the trait {} is damaged or needs a newer ostend", quote(name)));
    }
    Watch found{*trait};
    const std::vector<std::string> parts = absl::StrSplit(line, ' ');
    require(parts.size() == 4 && absl::SimpleAtof(parts[0], &found.odds) &&
                absl::SimpleAtof(parts[1], &found.rare_odds),
            misfit);
    odds(std::min(found.odds, found.rare_odds));
    odds(found.odds + found.rare_odds);
    for (const auto& [values, text] :
         {std::pair{&found.seen, parts[2]}, {&found.common, parts[3]}}) {
      for (const absl::string_view digits : absl::StrSplit(text, ',', absl::SkipEmpty())) {
        std::uint64_t value = 0;
        require(absl::SimpleHexAtoi(digits, &value) && values->labels.size() < limits::lookup_keys,
                misfit);
        values->add(*trait, value);
      }
    }
    return found;
  }

  static constexpr std::string_view misfit = "its doubts are not those of its rule";

  const std::string& file_;
  Model model_;
};

}  // namespace

std::string save_model(const Model& model) {
  Json doubt = {{"least_confidence", model.least_confidence},
                {"calibration", model.calibration.confidences},
                {"check_below", model.check_below},
                {"every_row", name(model.every_row)},
                {"formula_starts", model.formula_starts},
                {"assumptions", Json::array()},
                {"rivals", Json::array()},
                {"agreed_shapes", model.agreed_shapes},
                {"masks", model.masks},
                {"branches", Json::array()}};
  for (const Assumption& assumption : model.assumptions) {
    Json saved = {{"column", model.columns[assumption.column]},
                  {"convention", convention_names[static_cast<int>(assumption.convention)]},
                  {"shown", assumption.shown},
                  {"mixed", assumption.mixed}};
    if (assumption.contrary != no_row) saved["contrary_row"] = assumption.contrary;
    doubt["assumptions"].push_back(saved);
  }
  for (const auto& [program, odds, failing_odds, always] : model.rivals) {
    doubt["rivals"].push_back({{"rule", print(program, model.columns)},
                               {"odds", shortest(odds)},
                               {"failing_odds", shortest(failing_odds)},
                               {"always", always}});
  }
  for (const BranchDoubt& branch : model.branches) {
    Json watched = Json::array();
    for (const Watched& one : branch.watched) watched.push_back(to_json(one, model));
    doubt["branches"].push_back({{"odds", shortest(branch.odds)}, {"watched", watched}});
  }
  Json body = {{"rule", print(model.program, model.columns)},
               {"columns", model.columns},
               {"target", model.target}};
  if (const auto steps = fingerprints(model.program); !steps.empty()) {
    body["data"] = {{"release", data_release()}, {"steps", steps}};
  }
  body["doubt"] = std::move(doubt);
  return saved_program("text", body, version);
}

Model load_model(std::string_view saved, const std::string& file) {
  Model model;
  read_saved_program(saved, file, "text",
                     [&](const Fields& fields) { model = Loader(file).model(fields); });
  return model;
}

}  // namespace ostend::text
