#include "site.hpp"

#include <absl/strings/numbers.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "../advice.hpp"
#include "assets.hpp"
#include "core/messages.hpp"
#include "fill/sheets.hpp"
#include "ostend/error.hpp"

namespace ostend::page {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_dropped = std::size_t{2} << 30;
constexpr int deepest_request = 8;

/// A draft has one for each column. The library takes time in the square of their number.
constexpr std::size_t most_objects = 100;

const char* type_of(std::string_view name) {
  return name.ends_with(".js")     ? "text/javascript; charset=utf-8"
         : name.ends_with(".css")  ? "text/css; charset=utf-8"
         : name.ends_with(".svg")  ? "image/svg+xml"
         : name.ends_with(".html") ? "text/html; charset=utf-8"
                                   : "text/plain; charset=utf-8";
}

Fields parse(const std::string& body) {
  std::size_t objects = 0;
  return Fields::parse(body, [&](int depth, Fields::parse_event_t event, const Fields&) {
    objects += event == Fields::parse_event_t::object_start ? 1 : 0;
    if (objects > most_objects) throw Error(past_limit("the request", most_objects, "object"));
    if (depth > deepest_request) throw Error(past_limit("the request", deepest_request, "level"));
    return true;
  });
}

/// A dropped table is kept under its own name, so that dropping it again finds its draft.
std::string dropped_path(const std::string& name) {
  return private_folder() + "/dropped-" + fs::path(name).filename().string();
}

/// The dropped tables that have a draft, by their names. The others are removed.
std::vector<std::string> tidy_dropped() {
  constexpr std::string_view prefix = "dropped-";
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(private_folder())) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(prefix)) continue;
    if (has_drafts(entry.path())) {
      names.push_back(name.substr(prefix.size()));
    } else if (entry.last_write_time() <
               fs::file_time_type::clock::now() - std::chrono::hours(24)) {
      fs::remove(entry.path());  // A younger one may be open in another page.
    }
  }
  return names;
}

/// The one in which someone has begun to type, or else the first.
std::string likely_sheet(const Setup& setup) {
  const std::vector<std::string> sheets = table::sheets_of(setup.input);
  if (sheets.size() < 2) return "";
  for (const std::string& sheet : sheets) {
    if (fs::exists(draft_path(setup.input.path, sheet))) return sheet;
  }
  try {
    return filling::open_table(setup.input, {}, setup.options, {})->header().sheet;
  } catch (const Error&) {
    return sheets[0];
  }
}

}  // namespace

Site::Site(Setup setup, std::function<void()> wake)
    : setup_(std::move(setup)), wake_(std::move(wake)) {
  tidy_dropped();
  if (!setup_.input.path.empty()) open(setup_, "");
}

void Site::changed() {
  ++version_;
  wake_();
}

void Site::open(Setup setup, const std::string& dropped_name) {
  if (setup.input.format.sheet.empty()) setup.input.format.sheet = likely_sheet(setup);
  workspace_ = std::make_unique<Workspace>(std::move(setup), dropped_name, [this] { changed(); });
  ++tables_;
}

void Site::open_dropped(const std::string& name) {
  Setup setup = setup_;
  setup.input = {dropped_path(name)};
  open(std::move(setup), fs::path(name).filename());
}

/// A piece at a time, so that no request is large.
void Site::receive(const Request& request) {
  const std::string& name = request.query.at("name");
  if (request.query.contains("first")) {
    upload_.emplace(dropped_path(name));
    uploaded_ = 0;
  }
  if (!upload_) throw Error("the start of the table is missing");
  uploaded_ += request.body.size();
  // The page states the size, so that it need not send 2 GiB to be told.
  std::size_t stated = 0;
  const auto size = request.query.find("size");
  if (size != request.query.end() && !absl::SimpleAtoi(size->second, &stated)) {
    throw Error("the size of the table is no number");
  }
  if (std::max(uploaded_, stated) > largest_dropped) {
    upload_.reset();
    throw Error(past_size_limit("a dropped table", largest_dropped) +
                "; name it on the command line");
  }
  upload_->write(request.body);
  if (!request.query.contains("last")) return;
  upload_->commit();
  upload_.reset();
  fs::permissions(dropped_path(name), fs::perms::owner_read | fs::perms::owner_write);
  open_dropped(name);
}

Json Site::state(bool with_draft) const {
  Json state = {{"version", version_.load()}, {"id", tables_}};
  state["table"] = workspace_ ? workspace_->state(with_draft) : Json();
  if (!workspace_) state["unfinished"] = tidy_dropped();
  return state;
}

std::optional<Json> Site::call(const Request& request) {
  const std::string& path = request.path;
  if (path == "upload") {
    receive(request);
    changed();
    return Json::object();
  }
  const Fields asked = parse(request.body);
  if (path == "state") {
    if (asked.at("after") == version_.load()) return {};
    return state(asked.value("draft", false));
  }
  if (path == "reopen") {
    open_dropped(asked.at("name"));
    changed();
    return Json::object();
  }
  if (!workspace_ || asked.at("id") != tables_) return Json{{"refused", true}};
  if (path == "rows") return workspace_->rows(asked);
  if (path == "explain") return workspace_->explain(asked);
  if (path == "group") return workspace_->group(asked);
  if (path == "names") return workspace_->suggest_names();
  if (path == "save") return workspace_->save(asked);

  Json answer = Json::object();
  Setup setup = workspace_->setup();
  if (path == "draft") {
    answer = workspace_->take_draft(asked);
  } else if (path == "resume") {
    workspace_->resume(asked.at("wanted"));
  } else if (path == "sheet") {
    setup.input.format.sheet = asked.at("name");
    open(std::move(setup), std::string(workspace_->dropped_name()));
    workspace_->resume(true);
  } else if (path == "replace") {
    workspace_->save_over_original(asked.value("guess", false));
    open(std::move(setup), "");
  } else {
    throw Error("there is no such call");
  }
  changed();
  return answer;
}

std::optional<Response> Site::handle(const Request& request) try {
  if (request.is_post) {
    const std::optional<Json> answer = call(request);
    return answer ? std::optional(Response{compact(*answer)}) : std::nullopt;
  }
  const std::string_view name =
      request.path.empty() ? "index.html" : std::string_view(request.path);
  const auto asset = std::ranges::find(assets(), name, &Asset::name);
  if (asset == assets().end()) return Response{"There is no such file.\n", "text/plain", 404};
  return Response{std::string(asset->text), type_of(name)};
} catch (const std::exception& error) {
  return Response{compact({{"error", cli::for_page(error)}}), "application/json", 400};
}

}  // namespace ostend::page
