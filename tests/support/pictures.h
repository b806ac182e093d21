#pragma once

#include <png.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

// This needs <cstdio> before it.
// clang-format off
#include <jpeglib.h>
// clang-format on

// Writes small pictures in the ways that cameras and editors do.
namespace detport::test {

using namespace std::string_literals;
using Samples = std::vector<std::uint8_t>;

inline std::string exif_turning(char orientation) {
  return "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + orientation + std::string(6, '\0');
}

struct PngSpec {
  int width = 2;
  int depth = 8;
  int colour = PNG_COLOR_TYPE_GRAY;
  int interlace = PNG_INTERLACE_NONE;
  std::string exif;
};

inline std::string make_png(const PngSpec& spec, std::vector<Samples> rows) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp to, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(to))->append(data, data + size);
  };
  png_set_write_fn(png, &file, append, [](png_structp /*to*/) {});
  png_set_IHDR(png, info, spec.width, rows.size(), spec.depth, spec.colour, spec.interlace, 0, 0);
  if (spec.colour == PNG_COLOR_TYPE_PALETTE) {
    const png_color palette[] = {{1, 2, 3}, {4, 5, 6}};
    const png_byte transparent = 0;
    png_set_PLTE(png, info, palette, 2);
    png_set_tRNS(png, info, &transparent, 1, nullptr);
  }
  Samples exif(spec.exif.begin(), spec.exif.end());
  if (!exif.empty()) png_set_eXIf_1(png, info, exif.size(), exif.data());
  png_write_info(png, info);
  for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
    for (Samples& row : rows) png_write_row(png, row.data());
  }
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

/// 16 pixels high and 32 wide, all of one colour.
inline std::string make_jpeg(J_COLOR_SPACE space, const Samples& colour, bool progressive = false,
                             const std::string& exif = "") {
  jpeg_compress_struct state{};
  jpeg_error_mgr errors{};
  state.err = jpeg_std_error(&errors);
  jpeg_create_compress(&state);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&state, &data, &size);
  state.image_height = 16;
  state.image_width = 32;
  state.input_components = colour.size();
  state.in_color_space = space;
  jpeg_set_defaults(&state);
  jpeg_set_quality(&state, 100, TRUE);
  if (progressive) jpeg_simple_progression(&state);
  jpeg_start_compress(&state, TRUE);
  const std::string block = "Exif\0\0"s + exif;
  jpeg_write_marker(&state, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(block.data()), block.size());
  Samples row;
  for (int x = 0; x < 32; ++x) row.insert(row.end(), colour.begin(), colour.end());
  for (JSAMPROW pointer = row.data(); state.next_scanline < 16;) jpeg_write_scanlines(&state, &pointer, 1);
  jpeg_finish_compress(&state);
  jpeg_destroy_compress(&state);
  std::string file(data, data + size);
  std::free(data);
  return file;
}

inline std::string make_bmp(std::int32_t width, std::int32_t height, const std::string& rows) {
  const std::int32_t fields[] = {0, 0, 54, 40, width, height, 1 | 24 << 16, 0, 0, 0, 0, 0, 0};
  return "BM" + std::string(reinterpret_cast<const char*>(fields), sizeof fields) + rows;
}

}  // namespace detport::test
