// Cells as text: a line for a single cell or a row, and a grid for each matrix.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "ostend/sketch.hpp"

namespace ostend {
namespace {

using Cells = std::vector<const SketchCell*>;

std::string entry(const SketchCell& cell) { return cell.unread ? cell.text() + "?" : cell.text(); }

/// Elements that are declared one by one may leave gaps.
bool fills_its_shape(const Cells& cells) {
  std::size_t volume = 1;
  for (std::size_t axis = 0; axis < cells.front()->indices.size(); ++axis) {
    std::size_t extent = 0;
    for (const SketchCell* cell : cells) extent = std::max(extent, cell->indices[axis] + 1);
    volume *= extent;
    if (volume > cells.size()) return false;
  }
  return volume == cells.size();
}

void write_grid(std::string& text, std::span<const SketchCell* const> cells) {
  const std::vector<std::size_t>& last = cells.back()->indices;
  const std::size_t columns = last.back() + 1;
  std::size_t width = fmt::to_string(columns - 1).size();
  for (const SketchCell* cell : cells) width = std::max(width, entry(*cell).size());
  std::string title = cells.front()->array;
  if (last.size() > 2) title += fmt::format("[{}]", fmt::join(last.begin(), last.end() - 2, ", "));
  const std::size_t margin = std::max(title.size(), fmt::to_string(cells.size() / columns).size());

  text += fmt::format("{:<{}} |", title, margin);
  for (std::size_t column = 0; column < columns; ++column)
    text += fmt::format(" {:>{}}", column, width);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i % columns == 0) text += fmt::format("\n{:>{}} |", i / columns, margin);
    text += fmt::format(" {:>{}}", entry(*cells[i]), width);
  }
  text += "\n";
}

void write_array(std::string& text, Cells& cells, std::size_t margin) {
  const std::size_t rank = cells.front()->indices.size();
  const auto by_indices = [](const SketchCell* cell) -> const auto& { return cell->indices; };
  if (!std::ranges::is_sorted(cells, {}, by_indices)) std::ranges::sort(cells, {}, by_indices);
  if (!fills_its_shape(cells)) {
    for (const SketchCell* cell : cells) {
      text +=
          fmt::format("{}[{}] = {}\n", cell->array, fmt::join(cell->indices, ", "), entry(*cell));
    }
  } else if (rank < 2) {
    text += fmt::format("{:<{}} =", cells.front()->array, margin);
    for (const SketchCell* cell : cells) text += " " + entry(*cell);
    text += "\n";
  } else {
    const std::vector<std::size_t>& last = cells.back()->indices;
    const std::size_t area = (last[rank - 2] + 1) * (last[rank - 1] + 1);
    for (std::size_t first = 0; first < cells.size(); first += area) {
      if (!text.empty() && !text.ends_with("\n\n")) text += "\n";
      write_grid(text, std::span(cells).subspan(first, area));
      text += "\n";
    }
  }
}

}  // namespace

std::string SketchCell::text() const {
  return !value ? "?" : value_name.empty() ? fmt::to_string(*value) : value_name;
}

std::string tabulate(const std::vector<SketchCell>& cells) {
  std::vector<Cells> arrays;
  std::map<std::pair<std::string_view, std::size_t>, std::size_t> numbers;
  std::size_t margin = 0;
  for (const SketchCell& cell : cells) {
    const auto [number, fresh] =
        numbers.try_emplace({cell.array, cell.indices.size()}, arrays.size());
    if (fresh) arrays.emplace_back();
    arrays[number->second].push_back(&cell);
    if (cell.indices.size() < 2) margin = std::max(margin, cell.array.size());
  }
  std::string text;
  for (Cells& array : arrays) write_array(text, array, margin);
  if (text.ends_with("\n\n")) text.pop_back();
  return text;
}

}  // namespace ostend
