// What the robot and the pixel domain share: a position that moves on a bounded grid.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

namespace ostend::tokens {

/// From 1, with y growing downward.
struct Point {
  int x = 1;
  int y = 1;

  bool operator==(const Point&) const = default;
};

struct Grid {
  enum Move { right, left, up, down, move_count };
  enum Edge { at_top, at_bottom, at_left, at_right };

  int width;
  int height;

  /// The moves, then the domain's own actions.
  static std::vector<std::string> actions(const std::string& first, const std::string& second) {
    return {"MoveRight", "MoveLeft", "MoveUp", "MoveDown", first, second};
  }

  static std::vector<std::string> conditions() {
    return {"AtTop", "AtBottom", "AtLeft", "AtRight"};
  }

  bool move(Point& point, int move) const {
    switch (move) {
      case right: return ++point.x <= width;
      case left: return --point.x >= 1;
      case up: return --point.y >= 1;
      default: return ++point.y <= height;
    }
  }

  bool test(Point point, int edge) const {
    switch (edge) {
      case at_top: return point.y == 1;
      case at_bottom: return point.y == height;
      case at_left: return point.x == 1;
      default: return point.x == width;
    }
  }

  /// A line a row, two columns a cell. Of a large grid, the part around `centre`.
  template <class Mark>
  std::string draw(Point centre, const Mark& mark) const {
    constexpr int window = 64;
    const int first_x = std::clamp(centre.x - window / 2, 1, std::max(width - window + 1, 1));
    const int first_y = std::clamp(centre.y - window / 2, 1, std::max(height - window + 1, 1));
    std::string picture;
    if (width > window || height > window) {
      picture = "from " + std::to_string(first_x) + "," + std::to_string(first_y) + "\n";
    }
    for (int y = first_y; y <= std::min(height, first_y + window - 1); ++y) {
      for (int x = first_x; x <= std::min(width, first_x + window - 1); ++x) {
        picture += {mark(Point{x, y}), ' '};
      }
      picture.back() = '\n';
    }
    return picture;
  }

  bool operator==(const Grid&) const = default;
};

}  // namespace ostend::tokens
