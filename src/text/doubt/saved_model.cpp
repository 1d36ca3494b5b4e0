#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

#include "core/messages.hpp"
#include "core/saved.hpp"
#include "ostend/error.hpp"
#include "text/doubt/model.hpp"
#include "text/language/limits.hpp"
#include "text/language/notation.hpp"

namespace ostend::text {
namespace {

constexpr auto convention_names =
    std::to_array<std::string_view>({"month first", "day first", "decimal point", "decimal comma"});

/// A profile is one line of the file, as nobody is meant to edit it.
std::string hexadecimal(const Profile& profile) {
  std::string text;
  for (const std::uint32_t set : profile.seen()) text += fmt::format("{:x} ", set);
  text.pop_back();
  return text;
}

class Loader {
 public:
  Loader(const Fields& saved, const std::string& file) : saved_(saved), file_(file) {}

  Model model() {
    model_.columns = saved_.at("columns").get<std::vector<std::string>>();
    require(model_.columns.size() <= limits::columns, "it has too many columns");
    model_.target = saved_.at("target");
    model_.program = program(saved_.at("rule"));

    const Fields& doubt = saved_.at("doubt");
    require(doubt.at("rivals").size() <= limits::rivals, "it has too many rivals");
    for (const Fields& rival : doubt.at("rivals")) {
      model_.rivals.push_back({program(rival.at("rule")), rival.at("always")});
    }
    for (const Fields& assumption : doubt.at("assumptions")) assume(assumption);
    for (const Fields& name : doubt.at("never_blank")) model_.never_blank.push_back(column(name));
    model_.shapes = doubt.at("shapes").get<std::vector<std::string>>();
    model_.formula_starts = doubt.at("formula_starts");
    model_.wariness = doubt.at("wariness");
    read_profiles(doubt.at("profiles"));
    for (const Fields& units : doubt.at("units")) {
      const auto& [branch, piece, seen] =
          model_.units.emplace_back(Units{units.at("branch"), units.at("piece"), units.at("seen")});
      require(branch < model_.program.size() && piece < model_.program[branch].pieces.size(),
              "its units are not those of its rule");
    }

    const std::string blanket = doubt.at("every_row");
    for (const Doubt known : {Doubt::none, Doubt::cut_short, Doubt::unfit}) {
      if (name(known) == blanket) model_.blanket = known;
    }
    require(name(model_.blanket) == blanket, "there is no doubt " + quote(blanket));
    return std::move(model_);
  }

 private:
  void require(bool condition, std::string_view cause) const {
    if (!condition) throw Error({file_}, fmt::format("the saved rule is damaged: {}", cause));
  }

  Program program(const std::string& notation) {
    const std::size_t listed = model_.columns.size();
    Program parsed;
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
        std::ranges::find(convention_names, saved.at("custom").get<std::string>());
    require(convention != convention_names.end(), "it assumes an unknown convention");
    model_.assumptions.push_back({.column = column(saved.at("column")),
                                  .convention = Convention(convention - convention_names.begin()),
                                  .shown = saved.at("shown"),
                                  .contrary = saved.value("contrary_row", no_row),
                                  .mixed = saved.at("mixed")});
  }

  void read_profiles(const Fields& branches) {
    const std::string_view misfit = "its profiles are not those of its rule";
    require(branches.empty() || branches.size() == model_.program.size(), misfit);
    for (const Fields& pieces : branches) {
      require(pieces.size() == model_.program[model_.profiles.size()].pieces.size(), misfit);
      std::vector<Profile>& profiles = model_.profiles.emplace_back();
      for (const std::string text : pieces) {
        Profile::Traits seen{};
        const char* at = text.data();
        for (std::uint32_t& set : seen) {
          at = std::from_chars(at + (*at == ' ' ? 1 : 0), text.data() + text.size(), set, 16).ptr;
        }
        require(hexadecimal(profiles.emplace_back(seen)) == text, misfit);
      }
    }
  }

  const Fields& saved_;
  const std::string& file_;
  Model model_;
};

}  // namespace

std::string save_model(const Model& model) {
  Json doubt = {{"every_row", name(model.blanket)}, {"rivals", Json::array()},
                {"assumptions", Json::array()},     {"units", Json::array()},
                {"never_blank", Json::array()},     {"formula_starts", model.formula_starts},
                {"wariness", model.wariness},       {"shapes", model.shapes},
                {"profiles", Json::array()}};
  for (const auto& [program, always] : model.rivals) {
    doubt["rivals"].push_back({{"rule", print(program, model.columns)}, {"always", always}});
  }
  for (const Assumption& assumption : model.assumptions) {
    Json saved = {{"column", model.columns[assumption.column]},
                  {"custom", convention_names[static_cast<int>(assumption.convention)]},
                  {"shown", assumption.shown},
                  {"mixed", assumption.mixed}};
    if (assumption.contrary != no_row) saved["contrary_row"] = assumption.contrary;
    doubt["assumptions"].push_back(saved);
  }
  for (const auto& [branch, piece, seen] : model.units) {
    doubt["units"].push_back({{"branch", branch}, {"piece", piece}, {"seen", seen}});
  }
  for (const std::size_t column : model.never_blank) {
    doubt["never_blank"].push_back(model.columns[column]);
  }
  for (const std::vector<Profile>& profiles : model.profiles) {
    Json& saved = doubt["profiles"].emplace_back(Json::array());
    for (const Profile& profile : profiles) saved.push_back(hexadecimal(profile));
  }
  return saved_program("text", {{"rule", print(model.program, model.columns)},
                                {"columns", model.columns},
                                {"target", model.target},
                                {"doubt", doubt}});
}

Model load_model(std::string_view saved, const std::string& file) {
  Model model;
  read_saved_program(saved, file, "text",
                     [&](const Fields& fields) { model = Loader(fields, file).model(); });
  return model;
}

}  // namespace ostend::text
