# The modules, lowest first. Each may use only those above it.
detport_module(base LIBRARIES OpenMP::OpenMP_CXX)
detport_module(graph USES base)

detport_module(kernels USES base LIBRARIES hwy::hwy DNNL::dnnl OpenMP::OpenMP_CXX TESTS_USE hwy::hwy)
set_target_properties(detport_kernels PROPERTIES UNITY_BUILD OFF)  # Highway includes each file once for each target.
detport_module(formats/onnx USES graph LIBRARIES onnx_proto protobuf::libprotobuf)
detport_module(formats/openvino USES graph LIBRARIES pugixml::pugixml PkgConfig::isal)
detport_module(formats/pickle USES graph LIBRARIES PkgConfig::zip)
detport_module(formats/safetensors USES graph LIBRARIES nlohmann_json::nlohmann_json)
detport_module(formats/tensorflow USES graph LIBRARIES protobuf::libprotobuf PkgConfig::isal)
detport_module(detections USES base)
detport_module(image USES detections LIBRARIES JPEG::JPEG PNG::PNG PkgConfig::exif PkgConfig::stb
               TESTS_USE JPEG::JPEG PNG::PNG)
target_compile_definitions(detport_image PRIVATE DETPORT_FONT="${DETPORT_FONT}")

detport_module(ops USES graph)
target_compile_options(detport_ops PRIVATE $<$<CONFIG:Release>:-O3>)  # At -O2, GCC leaves its plain loops scalar.
detport_module(interpreter USES ops TESTS_USE passes formats/onnx)
detport_module(passes USES interpreter)
detport_module(openvino USES passes formats/openvino)

detport_module(detector USES graph detections LIBRARIES nlohmann_json::nlohmann_json)
detport_module(stages USES detector kernels)
detport_module(engine USES stages passes)
# In a unity build GCC takes a source file for a header, and objects to its anonymous types as members.
target_compile_options(detport_engine PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

detport_module(targets USES passes LIBRARIES nlohmann_json::nlohmann_json TESTS_USE formats/onnx)
detport_module(emit USES stages passes targets)
detport_module(lift USES stages passes TESTS_USE formats/onnx)
detport_module(checkpoints USES detector formats/pickle formats/safetensors formats/tensorflow LIBRARIES yaml-cpp
  TESTS_USE interpreter)
detport_module(coco USES detections LIBRARIES nlohmann_json::nlohmann_json simdjson::simdjson)
detport_module(verify USES emit engine TESTS_USE openvino)

detport_module(api USES checkpoints coco formats/onnx image lift openvino verify
               LIBRARIES nlohmann_json::nlohmann_json simdjson::simdjson)
set_source_files_properties(api/model.cpp PROPERTIES COMPILE_DEFINITIONS DETPORT_VERSION="${PROJECT_VERSION}")
detport_module(cli USES api LIBRARIES CLI11::CLI11 nlohmann_json::nlohmann_json)
# Parsing a command line needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(cli/cli.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(detport main.cpp)
target_link_libraries(detport PRIVATE detport_cli)
set_target_properties(detport PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(DETPORT_SANITIZE)
  detport_follow(
    COMPARISONS formats_onnx formats_openvino formats_pickle formats_safetensors formats_tensorflow detector checkpoints coco
    BRANCHES graph detections image ops interpreter passes openvino targets emit lift api)
endif()
