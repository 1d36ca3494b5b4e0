#include "draft.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/random.hpp"
#include "http.hpp"
#include "ostend/error.hpp"

namespace ostend::page {

namespace {

namespace fs = std::filesystem;

std::string digest(std::string_view text) {
  std::uint64_t hash = 0;
  for (const unsigned char byte : text) hash = mix(hash + byte + 1, 0x9e3779b97f4a7c15);
  return fmt::format("{:016x}", hash);
}

std::string draft_prefix(const std::string& table) {
  return "draft-" + digest(fs::weakly_canonical(fs::absolute(table)).string()) + "-";
}

}  // namespace

Draft Draft::from(const Fields& fields) {
  Draft draft{{}, fields.at("ruledOut")};
  for (const Fields& column : fields.at("columns")) {
    draft.columns.push_back({column.at("name"), column.at("rule")});
    for (const Fields& cell : column.at("typed")) {
      draft.columns.back().typed.push_back({cell.at(0), cell.at(1), cell.at(2)});
    }
  }
  return draft;
}

Json Draft::to_json() const {
  Json json = {{"columns", Json::array()}, {"ruledOut", ruled_out}};
  for (const auto& [name, rule, typed] : columns) {
    Json cells = Json::array();
    for (const auto& [row, value, check] : typed) cells.push_back(Json::array({row, value, check}));
    json["columns"].push_back({{"name", name}, {"rule", rule}, {"typed", std::move(cells)}});
  }
  return json;
}

bool Draft::has_work() const {
  return std::ranges::any_of(columns, [](const DraftColumn& column) {
    return !column.typed.empty() || !column.rule.empty();
  });
}

std::string private_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  fs::path state = variable("XDG_STATE_HOME");
  if (!state.is_absolute()) state = variable("HOME") / ".local/state";
  if (!state.is_absolute()) throw Error("there is nowhere to keep what you type; set HOME");
  const fs::path folder = state / "ostend";
  std::error_code failed;
  fs::create_directories(folder, failed);
  if (chmod(folder.c_str(), S_IRWXU) != 0) fail_to("keep what you type", folder);
  return folder;
}

std::string draft_path(const std::string& table, const std::string& sheet) {
  return fmt::format("{}/{}{}.json", private_folder(), draft_prefix(table), digest(sheet));
}

bool has_drafts(const std::string& table) {
  return std::ranges::any_of(
      fs::directory_iterator(private_folder()), [&](const fs::directory_entry& entry) {
        return entry.path().filename().string().starts_with(draft_prefix(table));
      });
}

Draft load_draft(const std::string& path) try {
  return Draft::from(Fields::parse(read_text(path, largest_request)));
} catch (const std::exception&) {
  return {};
}

void keep_draft(const std::string& path, const Draft& draft) {
  if (std::error_code missing; !draft.has_work()) {
    fs::remove(path, missing);
    return;
  }
  write_file(path, compact(draft.to_json()));
  chmod(path.c_str(), S_IRUSR | S_IWUSR);
}

}  // namespace ostend::page
