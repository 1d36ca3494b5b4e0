#include "compare/tasks/discovery.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "api/kinds.hpp"
#include "compare/limits.hpp"
#include "compare/tasks/generators.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/utf8.hpp"

namespace ostend::comparing {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view data_suffix = ".data.json";
constexpr std::size_t usual_examples = 3;

bool is_file(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing);
}

bool is_sketch_data(const fs::path& path) { return path.native().ends_with(data_suffix); }

/// The thesis names its files SIZE-TASK-TRIAL.pl.
std::optional<std::size_t> size_in_name(const fs::path& path) {
  const std::vector<std::string> parts = absl::StrSplit(path.stem().native(), '-');
  std::size_t size = 0;
  if (path.extension() != ".pl" || parts.size() != 3 || !absl::SimpleAtoi(parts[0], &size))
    return {};
  return size;
}

/// For a file in the folder `from`, the one of the same name in the folder `to` beside it.
std::optional<fs::path> twin(const fs::path& path, std::string_view from, std::string_view to) {
  if (fs::absolute(path).lexically_normal().parent_path().filename() != from) return {};
  const fs::path other = (path.parent_path() / ".." / to / path.filename()).lexically_normal();
  return is_file(other) ? std::optional(other) : std::nullopt;
}

/// The thesis's repository keeps its tasks in folders named `data`, and Prolog and tables that are
/// no tasks around them. In such a tree, only those folders count.
void keep_to_data_folders(std::vector<fs::path>& files, const fs::path& root) {
  const auto in_data = [&](const fs::path& file) {
    const fs::path inside = file.lexically_relative(root);
    return std::find(inside.begin(), inside.end(), "data") != inside.end();
  };
  if (std::ranges::any_of(files, [&](auto& file) { return size_in_name(file) && in_data(file); })) {
    std::erase_if(files, std::not_fn(in_data));
  }
}

std::vector<fs::path> task_files_in(const fs::path& root) {
  std::vector<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(root); entry != end(entry); ++entry) {
    const fs::path& path = entry->path();
    if (path.filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (kind_by_suffix(path.native()) != nullptr && is_file(path)) {
      if (entry.depth() == 0 || !twin(path, "test", "train")) files.push_back(path);
    }
    if (files.size() > limit::tasks) break;
  }
  keep_to_data_folders(files, root);
  std::ranges::sort(files);
  return files;
}

NamedText read_named(const fs::path& path) { return {read_text(path, limit::task_bytes), path}; }

/// For turing-invert.data.json: turing-invert.py, or else turing.py.
fs::path find_model(const fs::path& data, std::string name, const fs::path& given) {
  if (!given.empty() && !fs::is_directory(given)) return given;
  for (const fs::path folder = given.empty() ? data.parent_path() : given;;) {
    if (fs::path model = folder / (name + ".py"); is_file(model)) return model;
    const std::size_t dash = name.rfind('-');
    if (dash == std::string::npos) {
      throw Error({data},
                  fmt::format("there is no model {}", quote((folder / (name + ".py")).native())),
                  Remedy::model);
    }
    name.resize(dash);
  }
}

std::unique_ptr<Benchmark> load_sketch(const fs::path& data, const fs::path& given_model) {
  std::string name = data.filename();
  name.resize(name.size() - data_suffix.size());
  const fs::path model = find_model(data, name, given_model);
  fs::path hypers = data.parent_path() / (name + ".hypers.json");
  if (!is_file(hypers)) hypers = fs::path(model).replace_extension(".hypers.json");
  return sketch_benchmark(Sketch::read(model, data, is_file(hypers) ? hypers : ""));
}

std::unique_ptr<Benchmark> load_facts(const fs::path& path, const std::string& domain) {
  const auto test = twin(path, "train", "test");
  auto benchmark = facts_benchmark(
      read_named(path), test ? std::optional(read_named(*test)) : std::nullopt, size_in_name(path));
  if (!domain.empty() && domain != benchmark->traits.domain) {
    throw Error({path}, fmt::format("these facts are of the {} domain, not {}",
                                    benchmark->traits.domain, domain));
  }
  return benchmark;
}

TextTask read_table_examples(const fs::path& path, ExampleSettings settings) {
  settings.domain = "text";
  return std::get<TextTask>(read_examples(path, settings));
}

/// Learns from the first rows, or from all of them if there is a test file and no count is given.
std::unique_ptr<Benchmark> load_table(const fs::path& path, const ExampleSettings& settings,
                                      std::optional<std::size_t> count) {
  TextTask train = read_table_examples(path, settings);
  TextTask test = train;
  const auto test_file = twin(path, "train", "test");
  const std::size_t rows = train.examples.size();
  const std::size_t kept = std::min(count.value_or(test_file ? rows : usual_examples), rows);
  train.examples.resize(kept);
  if (test_file) {
    test = read_table_examples(*test_file, settings);
  } else {
    test.examples.erase(test.examples.begin(), test.examples.begin() + kept);
  }
  return table_benchmark(std::move(train), std::move(test), settings.domain == "string");
}

class Finder {
 public:
  explicit Finder(const Sweep& sweep) : sweep_(sweep) {}

  void add_request(const std::string& request) {
    const fs::path path = fs::path(request).lexically_normal();
    std::error_code missing;
    if (fs::is_directory(path, missing)) return add_folder(path);
    if (is_file(path)) return path.extension() == ".py" ? add_model(path) : add_file(path);
    if (!names_generator(request)) {
      throw Error({request}, fs::exists(path, missing) || request == "-"
                                 ? "a task is read many times, so it must be a regular file"
                                 : "there is no such file, folder or generator");
    }
    for (Source& source : generate(request)) {
      if (seen_.insert(source.name).second) add(std::move(source));
    }
  }

  std::vector<Source> sources;

 private:
  void add_folder(const fs::path& folder) {
    const std::vector<fs::path> files = task_files_in(folder);
    if (files.empty()) {
      throw Error({folder}, "there are no tasks here: no .pl, .csv, .tsv, .sl or .data.json files");
    }
    for (const fs::path& file : files) add_file(file.lexically_normal());
  }

  /// A model stands for the data beside it that bears its name.
  void add_model(const fs::path& model) {
    const std::string stem = model.stem();
    std::vector<fs::path> files;
    for (const auto& entry : fs::directory_iterator("." / model.parent_path())) {
      const std::string name = entry.path().filename();
      const bool named = name.starts_with(stem + "-") || name == stem + std::string(data_suffix);
      if (named && is_sketch_data(name)) files.push_back(model.parent_path() / name);
    }
    if (files.empty()) {
      throw Error(
          {model},
          fmt::format("there is no {}{} beside this model; give the data files as the tasks",
                      printable(stem), data_suffix),
          Remedy::model);
    }
    std::ranges::sort(files);
    for (const fs::path& file : files) add_file(file);
  }

  void add_file(const fs::path& path) {
    if (!seen_.insert(fs::canonical(fs::absolute(path).parent_path()) / path.filename()).second) {
      return;
    }
    const ExampleSettings& reading = sweep_.reading;
    const Kind* named = kind_by_suffix(path.native());
    const Kind* kind = named != nullptr ? named : &kind_of_problem(path);
    if (kind == &sketch_kind) {
      add({path, [path, &model = sweep_.model] { return load_sketch(path, model); }});
    } else if (kind == &grammar_kind) {
      add({path, [path] { return grammar_benchmark(read_named(path)); }});
    } else if (kind == &token_kind) {
      add({path, [path, &reading] { return load_facts(path, reading.domain); }});
    } else if (sweep_.examples.empty()) {
      add({path, [path, &reading] { return load_table(path, reading, {}); }});
    } else {
      for (const std::size_t count : std::set(sweep_.examples.begin(), sweep_.examples.end())) {
        add({sweep_.examples.size() > 1 ? fmt::format("{}#{}", path.native(), count)
                                        : path.native(),
             [path, &reading, count] { return load_table(path, reading, count); }});
      }
    }
  }

  void add(Source source) {
    // JSON holds only UTF-8, and a name has to come back from the results as it went in.
    if (!is_utf8(source.name)) source.name = printable(source.name);
    sources.push_back(std::move(source));
    if (sources.size() > limit::tasks) {
      throw Error(past_limit("this sweep", limit::tasks, "task"));
    }
  }

  const Sweep& sweep_;
  absl::flat_hash_set<std::string> seen_;
};

}  // namespace

std::vector<Source> discover(const std::vector<std::string>& requests, const Sweep& sweep) {
  Finder finder(sweep);
  for (const std::string& request : requests) {
    try {
      finder.add_request(request);
    } catch (const fs::filesystem_error& error) {
      throw Error({request}, "cannot read: " + error.code().message());
    }
  }
  return std::move(finder.sources);
}

}  // namespace ostend::comparing
