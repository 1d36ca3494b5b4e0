// Times one call of the C++ API: library FEATURE ARGUMENT...
// It prints the seconds of the second call, as a program that embeds ostend has long started.
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <iostream>
#include <map>

#include "ostend/compare.hpp"
#include "ostend/export.hpp"
#include "ostend/fill.hpp"
#include "ostend/sketch.hpp"

namespace {

using namespace ostend;

/// Plain words in order, and NAME=VALUE as options.
struct Arguments {
  std::vector<std::string> words;
  Options options;

  std::string word(std::size_t index) const { return index < words.size() ? words[index] : ""; }
  std::string text(std::size_t index) const { return SketchFile::read(word(index)).text; }
  Sketch sketch() const { return Sketch::read(word(0), word(1), word(2)); }

  FillSettings table() const {
    FillSettings settings{.table = word(0), .review = word(2), .output = word(1)};
    if (!word(4).empty()) settings.references = {read_reference({word(4)})};
    return settings;
  }
};

void compare_afresh(const Arguments& given) {
  std::filesystem::remove_all(given.word(1));
  Sweep sweep;
  sweep.tasks = {given.word(0)};
  sweep.folder = given.word(1);
  for (const auto& [name, value] : given.options.given()) sweep.settings[name] = {value};
  compare(sweep);
  Results::read({sweep.folder}).write_report(sweep.folder + "/report.html");
}

std::function<void(const Arguments&)> feature(const std::string& name) {
  using Given = const Arguments&;
  const std::map<std::string, std::function<void(Given)>> features{
      {"learn", [](Given given) { learn_from_file(given.word(0), {}, given.options); }},
      {"fill", [](Given given) { fill(given.table()); }},
      {"run-rule", [](Given given) { run(Rule::load(given.text(3)), given.table()); }},
      {"run-program",
       [](Given given) {
         FillSettings table = given.table();
         table.from = {"value"};
         table.column = "result";
         run(Program::load(given.text(3)), table);
       }},
      {"export",
       [](Given given) {
         ExportSettings settings{ExportTarget::duckdb};
         if (!given.word(1).empty()) settings.check = TableInput{given.word(1)};
         export_rule(Rule::load(given.text(0)), settings);
       }},
      {"solve", [](Given given) { solve(given.sketch(), given.options); }},
      {"emit", [](Given given) { emit(given.sketch(), SketchFormat::dimacs); }},
      {"run-sketch",
       [](Given given) {
         SketchProgram::load(given.text(0)).run(SketchFile::read(given.word(1)));
       }},
      {"compare", compare_afresh},
      {"report", [](Given given) { Results::read({given.word(0)}).write_report(given.word(1)); }},
  };
  return features.at(name);
}

}  // namespace

int main(int count, char** texts) try {
  const std::vector<std::string> all(texts, texts + count);
  const auto call = feature(all.at(1));
  Arguments given;
  for (const std::string& text : std::span(all).subspan(2)) {
    if (const std::size_t equals = text.find('='); equals != std::string::npos) {
      given.options.set(text.substr(0, equals), text.substr(equals + 1));
    } else {
      given.words.push_back(text);
    }
  }
  call(given);
  const auto start = std::chrono::steady_clock::now();
  call(given);
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
