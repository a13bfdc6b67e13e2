// How long the diagram of rounds takes to draw at n = 10, from the whole run down to single values.
#include <QElapsedTimer>
#include <QScrollBar>

#include <fmt/core.h>

#include "gui/application.hpp"
#include "gui/machine/round_picture.hpp"
#include "rewriter/base/deep_stack.hpp"
#include "workspace/specs.hpp"

namespace tiezip::gui {
namespace {

// Over each zoom, and places from the top left to the bottom right.
std::vector<double> frame_times_ms(RoundPicture& picture, double pixel_ratio) {
  constexpr int kPlaces = 10;
  QImage image(picture.size() * pixel_ratio, QImage::Format_RGB32);
  image.setDevicePixelRatio(pixel_ratio);
  std::vector<double> times;
  for (const double zoom : {1, 2, 4, 8, 16, 24, 32, 64}) {
    picture.set_zoom(zoom);
    for (int place = 0; place < kPlaces; ++place) {
      for (QScrollBar* bar : {picture.horizontalScrollBar(), picture.verticalScrollBar()})
        bar->setValue(bar->maximum() * place / (kPlaces - 1));
      QElapsedTimer clock;
      clock.start();
      picture.render(&image);
      times.push_back(static_cast<double>(clock.nsecsElapsed()) / 1e6);
    }
  }
  std::ranges::sort(times);
  return times;
}

void run(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const Application application(argc, argv);
  const auto spec = open_spec(library_folder() / "paper.pwl");
  for (const char* function : {"sms", "FFT'"}) {
    Playhead playhead(nullptr);
    RoundPicture picture(playhead);
    picture.resize(1000, 700);
    picture.show();
    QElapsedTimer clock;
    clock.start();
    playhead.load(std::make_shared<Recording>(
        record_run(*spec, {function, "", sample_values(*spec, {function}, Recording::kTopLevel, 0)})));
    fmt::print("{}: {} rounds recorded in {} ms\n", function, playhead.run()->rounds(), clock.elapsed());
    playhead.seek(1);
    for (const double ratio : {1, 2}) {
      const std::vector<double> times = frame_times_ms(picture, ratio);
      fmt::print("  a frame at {}x: median {:.1f} ms, longest {:.1f} ms\n", ratio, times[times.size() / 2],
                 times.back());
    }
  }
}

}  // namespace
}  // namespace tiezip::gui

int main(int argc, char** argv) {
  tiezip::on_deep_stack([&] { tiezip::gui::run(argc, argv); });
}
