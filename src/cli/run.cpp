#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "api/tiled.h"
#include "base/error.h"
#include "base/input_log.h"
#include "cli/cli.h"
#include "cli/console.h"
#include "cli/raw_frames.h"
#include "cli/run_output.h"
#include "detport/limit_note.h"

namespace detport::cli {
namespace {

api::InputList inputs_of(const Arguments& arguments) {
  const bool has_standard_input = std::ranges::count(arguments.pictures, "-") > 0;
  require(has_standard_input == arguments.raw.has_value(), "raw frames need both - as the input and --raw HxW");
  if (!has_standard_input) return api::list_inputs(arguments.pictures, arguments.recursive);
  require(arguments.pictures.size() == 1, "standard input must be the only input");
  require(!arguments.resume, "standard input cannot be read again, so leave --resume out, and remove any .resume file");
  return {{{{"-"}, {"-"}, "stdin", true}}};
}

/// Reports what cannot be read or run, and goes on. Fails if the results cannot be written.
class Run {
 public:
  Run(const Arguments& arguments, const std::vector<api::ListedInput>& inputs, const Model& model, RunOutput& output)
      : arguments_(arguments),
        inputs_(inputs),
        model_(model),
        output_(output),
        read_(api::read_options_for(model.inspect(), arguments.read)) {}

  /// Returns how many inputs failed.
  std::int64_t run_all() {
    std::vector<std::size_t> pending;
    std::vector<api::PicturePlace> whole_pictures;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (output_.earlier(i).is_finished) continue;
      pending.push_back(i);
      if (!inputs_[i].is_video && inputs_[i].damage.empty() && !is_tiled()) whole_pictures.push_back(inputs_[i].place);
    }
    api::DetectionQueue queue(model_, std::move(whole_pictures), read_);
    const Progress progress;
    std::int64_t done = 0, failed = 0;
    for (const std::size_t index : pending) {
      failed += run_input(index, queue) ? 0 : 1;
      progress.show(++done, std::ssize(pending));
    }
    return failed;
  }

 private:
  using NextFrame = std::function<std::optional<video::Frame>()>;

  bool is_tiled() const { return arguments_.tiles.size > 0; }

  static bool succeeds(const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      report_error(error.what());
      return false;
    }
  }

  static bool passes_or_reports(const std::string& damage) {
    if (!damage.empty()) report_error(damage);
    return damage.empty();
  }

  bool run_input(std::size_t index, api::DetectionQueue& queue) {
    if (!passes_or_reports(inputs_[index].damage)) return false;
    if (inputs_[index].is_video) return arguments_.raw ? run_raw_frames(*arguments_.raw) : run_video(index);
    if (is_tiled()) return run_tiles(index);
    api::Detected found;
    if (!succeeds([&] { found = queue.take(); })) return false;
    output_.add(index, inputs_[index], found);
    return true;
  }

  bool run_tiles(std::size_t index) {
    const api::PicturePlace& place = inputs_[index].place;
    const Progress progress("tiles");
    TileOptions options = arguments_.tiles;
    options.progress = [&](std::int64_t done, std::int64_t total) { progress.show(done, total); };
    api::WindowedPicture picture;
    api::Detected found;
    const auto detect = [&] {
      const std::uint64_t fingerprint = api::fingerprint_of(place.path);
      picture = api::open_windowed(place, read_);
      found = api::as_detected(in_context(place.path, [&] { return api::detect_in_tiles(model_, picture, options); }),
                               picture.size);
      found.picture.fingerprint = fingerprint;
    };
    if (!succeeds(detect)) return false;
    output_.add(index, inputs_[index], found, &picture);
    return passes_or_reports(found.damage);
  }

  bool run_video(std::size_t index) {
    const video::FrameChoice choice{arguments_.stride, output_.earlier(index).records * arguments_.stride};
    std::unique_ptr<video::Reader> reader;
    if (!succeeds(
            [&] { reader = std::make_unique<video::Reader>(inputs_[index].place.path, choice, read_.pixel_range); }))
      return false;
    output_.start_video(inputs_[index], reader->rate() / choice.stride);
    return run_frames(
        index, [&] { return reader->next(); },
        (reader->likely_frames() - choice.first + choice.stride - 1) / choice.stride);
  }

  bool run_raw_frames(const RawFormat& format) {
    RawFrames frames(format, arguments_.stride);
    output_.start_video(inputs_.front(), 0);
    return run_frames(
        0, [&] { return frames.next(); }, 0);
  }

  /// A file's frames are spread over the threads. A camera's are not, since each is awaited.
  bool run_frames(std::size_t index, const NextFrame& next, std::int64_t likely_count) {
    const api::ListedInput& video = inputs_[index];
    const std::uint64_t fingerprint = arguments_.raw ? 0 : api::fingerprint_of(video.place.path);
    const Progress progress("frames");
    bool is_whole = true, has_more = true;
    for (std::int64_t done = 0, batch = 1; has_more && is_whole;) {
      std::vector<video::Frame> frames;
      is_whole = succeeds([&] {
        for (std::optional<video::Frame> frame; frames.size() < batch && (frame = next());)
          frames.push_back(std::move(*frame));
      });
      has_more = frames.size() == batch;
      std::vector<api::Detected> found;
      is_whole &= succeeds([&] { found = in_context(video.place.path, [&] { return detect_in(frames); }); });
      for (std::size_t i = 0; i < found.size(); ++i) {
        found[i].picture = {std::move(frames[i].image), fingerprint};
        output_.add(index, api::frame_of(video, frames[i].index, frames[i].time), found[i]);
        progress.show(++done, likely_count);
      }
      if (done == 1 && !found.empty() && !arguments_.raw && !is_tiled())
        batch = api::Spreading::of(model_).batch_for(found[0].picture.image.size);
    }
    output_.end_video(index, fingerprint, is_whole);
    return is_whole;
  }

  /// Without their pictures.
  std::vector<api::Detected> detect_in(const std::vector<video::Frame>& frames) const {
    std::vector<ImageView> views(frames.size());
    std::ranges::transform(frames, views.begin(), [](const video::Frame& frame) { return frame.image.view(); });
    std::vector<api::Detected> found;
    if (is_tiled()) {
      for (const ImageView& view : views)
        found.push_back(api::as_detected(detect_tiled(model_, view, arguments_.tiles), view.size));
      return found;
    }
    api::AllDetected all = api::detect_all(model_, views);
    for (std::vector<Detection>& detections : all.detections) {
      std::string note = limit_note(model_.inspect(), detections);
      found.push_back({{}, std::move(detections), all.exact, std::move(note)});
    }
    return found;
  }

  const Arguments& arguments_;
  const std::vector<api::ListedInput>& inputs_;
  const Model& model_;
  RunOutput& output_;
  ReadOptions read_;
};

/// With all the files that were read for it.
std::pair<Model, std::vector<std::string>> load_model(const Arguments& arguments) {
  const InputLog files;
  Model model = load(arguments.model, arguments.load, arguments.run);
  return {std::move(model), files.paths()};
}

}  // namespace

Status run_command(const Arguments& arguments) {
  require(!arguments.pictures.empty(), "INPUT is required; {}",
          arguments.run.calibration.empty()
              ? "see `detport run --help`"
              : "--calibration takes all the paths after it, so put the pictures to run before it");
  const Destination destination(arguments);
  if (arguments.tiles.size > 0) api::check_tiles(arguments.tiles);
  const api::InputList list = inputs_of(arguments);
  const bool has_video = std::ranges::any_of(list.inputs, &api::ListedInput::is_video);
  require(arguments.stride == 1 || has_video, "--stride is for video, and there is none");
  const auto [model, model_files] = load_model(arguments);
  RunOutput output(arguments, destination, list, model, model_files);
  const std::int64_t failed = Run(arguments, list.inputs, model, output).run_all();
  if (output.is_empty()) return kRefused;
  output.finish();
  if (failed > 0 && failed < list.inputs.size())
    fail("{} of {} {} failed; the others' results are complete", failed, list.inputs.size(),
         has_video ? "inputs" : "pictures");
  return failed > 0 ? kRefused : kDone;
}

}  // namespace detport::cli
