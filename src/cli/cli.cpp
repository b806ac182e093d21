#include "cli/cli.h"

#include <CLI/CLI.hpp>
#include <csignal>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/console.h"
#include "detector/model/precisions.h"
#include "detport/convert.h"
#include "detport/version.h"
#include "results/image/pixels.h"

// The only file that sees CLI11, which is slow to compile. Every value arrives as text and is parsed here.
namespace detport::cli {
namespace {

int parse_count(std::string_view text) {
  const int count = parse_number<int>(text);
  require(count >= 1, "{} is not above zero", count);
  return count;
}

/// Takes "480x640", "1,3,480,640" and "[1, 3, 480, 640]".
template <typename Number>
std::vector<Number> parse_list(std::string_view text) {
  std::vector<Number> numbers;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t end = std::min(rest.find_first_of("xX, []()"), rest.size());
    if (end > 0) numbers.push_back(parse_number<Number>(rest.substr(0, end)));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  require(!numbers.empty(), "\"{}\" holds no number", text);
  return numbers;
}

RawFormat parse_raw_format(std::string_view text) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  const std::vector<int> sides = parse_list<int>(text.substr(0, colon));
  const std::string order = colon == text.size() ? "rgb" : lower_case(text.substr(colon + 1));
  require(sides.size() == 2, "give the height and the width, as in 480x640");
  image::check_extent(sides[0], sides[1]);
  require(order == "rgb" || order == "bgr" || order == "grey" || order == "gray",
          "frames are rgb, bgr or grey, not \"{}\"", order);
  return {{sides[0], sides[1]}, order.starts_with('g') ? 1 : 3, order == "bgr"};
}

/// Declares one command's arguments.
class Command {
 public:
  using Text = const std::string&;
  using Store = std::function<void(Text)>;

  Command(CLI::App& program, Arguments& arguments, Text name, Text about, Status (*run)(const Arguments&),
          Status& status)
      : app_(*program.add_subcommand(name, about)), a_(arguments) {
    app_.callback([&arguments, &status, run] {
      const ThreadScope threads(arguments.run.threads);
      status = run(arguments);
    });
  }

  CLI::Option* option(Text names, Text value, Text about, Store store) {
    const auto each = [names, store = std::move(store)](const CLI::results_t& texts) {
      for (Text text : texts) in_context(names, [&] { store(text); });
      return true;
    };
    return app_.add_option(names, CLI::callback_t(each), about)->type_name(value);
  }
  CLI::Option* text(Text names, Text value, Text about, std::string& target) {
    return option(names, value, about, [&target](Text text) { target = text; });
  }
  CLI::Option* count(Text names, Text about, int& target) {
    return option(names, "N", about, [&target](Text text) { target = parse_count(text); });
  }
  void flag(Text names, Text about, bool& target) {
    app_.add_flag_callback(
        names, [&target] { target = true; }, about);
  }

  CLI::Option* paths(Text names, Text value, Text about, std::vector<std::string>& target) {
    return option(names, value, about, [&target](Text path) { target.push_back(path); })
        ->expected(1, -1)
        ->allow_extra_args()
        ->take_all();
  }

  CLI::Option* model() {
    LoadOptions& load = a_.load;
    for (CLI::Option* added :
         {text("--config", "FILE", "detectron2's YAML config, mmdetection's .py, or TensorFlow's pipeline.config",
               load.config),
          option("--min-size", "N", "Resize pictures to this short side",
                 [&](Text t) { load.min_size = parse_count(t); }),
          option("--max-size", "N", "But keep their long side within this",
                 [&](Text t) { load.max_size = parse_count(t); }),
          option("--score-threshold", "X", "Drop detections that score less",
                 [&](Text t) { load.score_threshold = parse_number<float>(t); }),
          option("--max-detections", "N", "Keep at most so many in a picture",
                 [&](Text t) { load.max_detections = parse_count(t); }),
          text("--labels", "FILE", "Class names: plain lines, COCO categories or label_map.pbtxt", load.labels),
          option("--set", "FIELD=VALUE", "Change any field that inspect prints; may be repeated", [&](Text t) {
            const std::size_t equals = t.find('=');
            require(equals != std::string::npos, "\"{}\" is not FIELD=VALUE", t);
            load.settings.emplace_back(t.substr(0, equals), t.substr(equals + 1));
          })->take_all()}) {
      added->group("Model options");
    }
    return text("MODEL", "", "An ONNX file, a checkpoint, a TensorFlow folder or a converted file", a_.model);
  }
  void pictures_to_compare() { paths("--image", "FILE", "Also compare the detections in these pictures", a_.pictures); }

  void keypoint_sigmas() {
    option("--keypoint-sigmas", "X,...", "A deviation for each keypoint, if they are not COCO's 17",
           [&a = a_](Text t) { a.keypoint_sigmas = parse_list<double>(t); });
  }

  void target_and_size(bool may_be_any) {
    text("-t,--target", "NAME", "The runtime; `detport targets` lists them", a_.target)->required();
    option("--size", may_be_any ? "HxW|any" : "HxW", "Height and width of the pictures to be fed in",
           [&a = a_, may_be_any](Text t) {
             const bool is_any = may_be_any && lower_case(t) == "any";
             a.size = is_any ? std::vector<std::int64_t>{kAny} : parse_list<std::int64_t>(t);
             require(is_any || std::ranges::count(a.size, kAny) == 0, "each side must be 1 or more");
           });
  }
  void precision(PrecisionUse use) {
    option("--precision", precision_words(use, "|"), "The networks' arithmetic",
           [&a = a_, use](Text t) { a.run.precision = parse_precision(t, use); });
    paths("--calibration", "PICTURE_OR_FOLDER", "For int8: pictures like those that the model will see",
          a_.run.calibration);
  }
  void pixel_range() {
    option("--pixel-range", "BITS|WHITE", "What 16-bit pictures use of their range, such as 12 or 4095",
           [&a = a_](Text t) {
             a.read.pixel_range = image::white_of_range(parse_number<int>(t.starts_with("0-") ? t.substr(2) : t));
             a.run.calibration_pixel_range = a.read.pixel_range;
           });
  }
  void tiles() {
    count("--tile", "Run pictures of any size in tiles of this side", a_.tiles.size);
    option("--overlap", "N|X", "What neighbouring tiles share: pixels, or a fraction of their side", [&a = a_](Text t) {
      a.tiles.overlap = parse_number<double>(t);
    })->needs("--tile");
  }
  void runtime() {
    Runtime& runtime = a_.run.runtime;
    for (CLI::Option* added :
         {text("--runtime", "NAME", "onnxruntime, openvino or, from pip, tensorrt; a source is converted first",
               runtime.name),
          text("--device", "NAME", "There, on cuda, cuda:N or OpenVINO's GPU, and not the CPU", runtime.device),
          text("--runtime-library", "PATH", "Its C library, if that is not found", runtime.library)}) {
      added->group("Runtime options");
    }
  }
  void threads() { count("--threads", "Use so many threads, and not all that are available", a_.run.threads); }
  void json() { flag("--json", "Print the result as JSON", a_.json); }

 private:
  CLI::App& app_;
  Arguments& a_;
};

void declare_inspect(Command command) {
  command.model()->required();
  command.json();
}

void declare_check(Command command) {
  command.model()->required();
  command.target_and_size(false);
  command.json();
}

void declare_convert(Command command, Arguments& a) {
  command.model()->required();
  command.target_and_size(true);
  command.text("-o,--output", "FILE", "The .onnx, or the .xml for OpenVINO; optional with --kit", a.output);
  command.option("--batch", "N|any", "Pictures that the file takes at once",
                 [&](Command::Text t) { a.batch = lower_case(t) == "any" ? kAny : parse_count(t); });
  command.option("--nms", "native|plain", "The runtime's own NMS, or plain arithmetic", [&](Command::Text t) {
    require(t == "native" || t == "plain", "it is native or plain, not \"{}\"", t);
    a.nms = t == "plain" ? NmsForm::plain : NmsForm::native;
  });
  command.precision(PrecisionUse::converting);
  command.flag("--keep-batchnorm", "Keep each batch norm layer as a node of its own", a.keep_batchnorm);
  command.pictures_to_compare();
  command.pixel_range();
  command.flag("--no-verify", "Do not compare the file with its source", a.no_verify);
  command.text("--kit", "FOLDER", "Write the model with programs that run and prove it; needs --image", a.kit);
  command.text("--triton", "FOLDER", "Also write a Triton model repository", a.triton);
  command.threads();
  command.json();
}

void declare_verify(Command command, Arguments& a) {
  command.model()->required();
  command.text("CONVERTED", "", "The file that convert wrote", a.second_model)->required();
  command.pictures_to_compare();
  command.pixel_range();
  command.text("--trtexec-input", "FILE", "Write the picture for trtexec --loadInputs", a.trtexec_input);
  command.text("--trtexec-output", "FILE", "Judge what trtexec --exportOutput wrote for it", a.trtexec_output);
  command.runtime();
  command.threads();
  command.json();
}

void declare_run(Command command, Arguments& a) {
  command.model()->required();
  // If it were required, CLI11 would give it the last of the words after --calibration, and the others would be lost.
  command.paths("INPUT", "", "Pictures, folders of them, videos, or - for raw frames on standard input", a.pictures);
  command.text("-o,--output,--json", "FILE", "Write the results there; - for standard output", a.output);
  command.text("--format", "results|dataset|jsonl|csv", "COCO results by default, or as the file is named", a.format);
  command.text("--masks", "rle|polygons|labels",
               "RLE by default, but polygons in a dataset; labels are 16-bit pictures", a.masks);
  command.flag("--resume", "Carry on where an interrupted run with an output file stopped", a.resume);
  command.text("--draw", "FOLDER|VIDEO", "Write each picture or video there with its detections drawn", a.draw);
  command.option("--draw-threshold", "X", "Draw detections from this score on; 0.5 by default",
                 [&](Command::Text t) { a.draw_threshold = parse_number<float>(t); });
  command.flag("--recursive", "Also take the pictures in the folders' folders", a.recursive);
  command.count("--stride", "Take every Nth frame of a video", a.stride);
  command.option("--raw", "HxW[:rgb|bgr|grey]", "The frames on standard input; rgb by default",
                 [&](Command::Text t) { a.raw = parse_raw_format(t); });
  command.tiles();
  command.pixel_range();
  command.precision(PrecisionUse::running);
  command.runtime();
  command.threads();
}

void declare_eval(Command command, Arguments& a) {
  command.model();
  command.text("OTHER", "", "A second model, to show beside the first", a.second_model);
  command.text("--annotations", "FILE", "The ground truth, as COCO JSON", a.annotations)->required();
  command.text("--images", "FOLDER", "Where its pictures are", a.images);
  command.text("--results", "FILE", "Score these COCO results", a.results);
  command.keypoint_sigmas();
  command.count("--max-scored", "Score so many results of a class in a picture, and not COCO's 100", a.max_scored);
  command.flag("--per-class", "Also give each class's AP, and its best score threshold", a.per_class);
  command.text("--plot", "FILE", "Draw each class's precision against recall, as SVG", a.plot);
  command.tiles();
  command.pixel_range();
  command.precision(PrecisionUse::running);
  command.runtime();
  command.threads();
  command.json();
}

void declare_bench(Command command, Arguments& a) {
  command.model()->required();
  command.option("--image", "FILE", "The picture to time", [&](Command::Text path) { a.pictures = {path}; });
  command.pixel_range();
  command.count("--runs", "Timed runs, after one to warm up; 10 by default", a.runs);
  command.flag("--profile", "Give time and GFLOP/s by stage and layer", a.profile);
  command.precision(PrecisionUse::running);
  command.runtime();
  command.threads();
  command.json();
}

void declare_tune(Command command, Arguments& a) {
  command.model()->required();
  command.text("--images", "FOLDER", "Pictures like those that the model will see", a.images)->required();
  command.text("--annotations", "FILE", "Their ground truth; without it, the source's own detections", a.annotations);
  command.option("--max-loss", "X", "The AP that may be lost, below 1; 0.005 by default",
                 [&](Command::Text t) { a.max_loss = parse_number<double>(t); });
  command.option("--budget", "MS", "Find the best AP within this time for a picture",
                 [&](Command::Text t) { a.budget_ms = parse_number<double>(t); });
  command
      .option("--keep", "WHAT", "Leave size, proposals, detections or precision alone; may be repeated",
              [&](Command::Text t) { a.keep.push_back(t); })
      ->take_all()
      ->delimiter(',');
  command.flag("--recover", "Search the assumed sizes, anchors and mean for the best fit", a.recover);
  command.count("--max-pictures", "Use so many of the pictures; 200 by default", a.max_pictures);
  command.text("--draw", "FILE", "Draw time against AP, as SVG", a.plot);
  command.keypoint_sigmas();
  command.pixel_range();
  command.runtime();
  command.threads();
  command.json();
}

Status parse_and_run(int argc, const char* const* argv) {
  CLI::App program("Converts, verifies and runs R-CNN, RetinaNet, FCOS, SSD, EfficientDet and CenterNet detectors.",
                   "detport");
  program.set_version_flag("--version", fmt::format("detport {}", version()));
  program.require_subcommand(0, 1);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  program.get_formatter()->column_width(32);
  program.group("Commands");

  Arguments a;
  Status status = kDone;
  const auto command = [&](Command::Text name, Command::Text about, Status (*run)(const Arguments&)) {
    return Command(program, a, name, about, run, status);
  };
  declare_inspect(command("inspect", "Show what a model computes, and where each value came from", inspect_command));
  declare_run(command("run", "Detect objects in pictures and videos", run_command), a);
  declare_convert(command("convert", "Write a file that a runtime accepts, and verify it", convert_command), a);
  declare_verify(command("verify", "Compare a converted file with its source", verify_command), a);
  declare_check(command("check", "List all that a runtime would refuse in a file", check_command));
  command("targets", "List the runtimes", targets_command).json();
  declare_eval(command("eval", "Measure COCO AP", eval_command), a);
  declare_bench(command("bench", "Time a model", bench_command), a);
  declare_tune(command("tune", "Find faster settings that keep the AP, or forgotten ones", tune_command), a);

  const auto chosen = [&] {
    return program.get_subcommands().empty() ? "" : program.get_subcommands()[0]->get_name() + " ";
  };
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return static_cast<Status>(program.exit(request));
  } catch (const CLI::ParseError& error) {
    fail("{}; see `detport {}--help`", error.what(), chosen());
  }
  require(!chosen().empty(), "no command given\n\n{}", program.help());
  return status;
}

}  // namespace

int main(int argc, const char* const* argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like any other, and leaves no partial file.
  try {
    const Status status = parse_and_run(argc, argv);
    flush_results();
    return status;
  } catch (const Mismatch& error) {
    report_error(error.what());
    return kProblemFound;
  } catch (const std::bad_alloc&) {
    report_error("out of memory");
  } catch (const std::exception& error) {
    report_error(error.what());
  }
  return kRefused;
}

}  // namespace detport::cli
