#include "advice.hpp"

#include <new>

#include "core/messages.hpp"
#include "ostend/error.hpp"

namespace ostend::cli {
namespace {

struct Advice {
  std::string_view text;
  bool suits_open = false;
};

Advice advice_for(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  switch (error != nullptr ? error->remedy() : Remedy::none) {
    case Remedy::none: break;
    case Remedy::delimiter: return {"give --delimiter", true};
    case Remedy::header_row: return {"give another --header-row", true};
    case Remedy::layout: return {"if it has more than one, give --delimiter or --header-row", true};
    case Remedy::encoding:
      return {"name the file's encoding with --encoding, such as windows-1252 or shift_jis", true};
    case Remedy::sheet: return {"name one with --sheet", true};
    case Remedy::missing:
      return {"if a word such as NA stands for empty, give it as --missing", true};
    case Remedy::column: return {"name the column to fill with --column"};
    case Remedy::inputs: return {"say which with --from"};
    case Remedy::examples: return {"give them as -e INPUT OUTPUT"};
    case Remedy::saved_program: return {"--save writes one"};
    case Remedy::model: return {"name a model for the data files with --model"};
    case Remedy::data: return {"give --data"};
    case Remedy::hypers: return {"give a hypers file with --hypers"};
    case Remedy::batch: return {"choose one with --batch"};
    case Remedy::tasks: return {"name some, or a study with --study"};
    case Remedy::folder: return {"name one with -o"};
    case Remedy::table_to_check:
      return {"give its table with --check, or leave the guard out with --guess"};
  }
  return {};
}

std::string_view cause_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

}  // namespace

std::string for_command(const std::exception& error) {
  return with_advice(cause_of(error), advice_for(error).text);
}

std::string for_page(const std::exception& error) {
  const auto [text, suits_open] = advice_for(error);
  return with_advice(cause_of(error),
                     suits_open ? "start ostend open on the file; " + std::string(text) : "");
}

}  // namespace ostend::cli
