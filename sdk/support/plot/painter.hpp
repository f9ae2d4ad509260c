// The two surfaces that marks are drawn on: SVG paths while they are few, and pixels beyond that.
#pragma once

#include <array>

#include "plot/contents.hpp"

namespace weft::plot {

struct Box {
  double left, top, width, height;

  double right() const { return left + width; }
  double bottom() const { return top + height; }
};

struct Pen {
  Color color;
  double width = 1, opacity = 1;
  bool dashed = false;

  bool operator==(const Pen&) const = default;
};

/// Points are finite and in pixels.
class Painter {
 public:
  virtual ~Painter() = default;

  /// A line with round ends; one point makes a dot.
  virtual void stroke(std::span<const Point> points, const Pen& pen) = 0;
  virtual void fill(std::span<const Point> outline, const Pen& pen) = 0;
};

/// Neighbouring shapes of one pen share a path.
class PathPainter final : public Painter {
 public:
  explicit PathPainter(std::size_t budget) : budget_(budget) {}

  void stroke(std::span<const Point> points, const Pen& pen) override { add(points, pen, false); }
  void fill(std::span<const Point> outline, const Pen& pen) override { add(outline, pen, true); }

  /// Nothing if the paths took more bytes than the budget.
  std::optional<std::string> finish();

 private:
  void add(std::span<const Point> points, const Pen& pen, bool filled);

  std::size_t budget_;
  std::string svg_;
  std::optional<std::pair<Pen, bool>> open_path_;
};

class PixelPainter final : public Painter {
 public:
  explicit PixelPainter(const Box& box);

  void stroke(std::span<const Point> points, const Pen& pen) override;
  void fill(std::span<const Point> outline, const Pen& pen) override;

  Picture finish() const;

 private:
  Point to_canvas(Point point) const;
  void stroke_segment(Point from, Point to, const Pen& pen);
  void blend(int column, int row, Color color, float alpha);

  Box box_;
  int width_, height_;
  std::vector<std::array<float, 4>> canvas_;  // Premultiplied by alpha.
  std::vector<std::pair<int, double>> crossings_;
};

}  // namespace weft::plot
