#include "kernels/resize.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "kernels/targets.h"
#include "kernels/tasks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/resize.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace detport::kernels::HWY_NAMESPACE {

constexpr int kWeightBits = 22;

/// `kChannels` at a time, of pixels that have `channels`.
template <typename Sum, bool kInBytes, int kChannels>
void resize_channels(const float* values, const AxisWeights& columns, int channels, float* output) {
  for (const AxisWeights::Bin& bin : columns.bins) {
    Sum sums[kChannels] = {};
    for (int i = 0; i < bin.cells; ++i) {
      const Sum weight = columns.weights[bin.first_weight + i];
      DETPORT_UNROLL
      for (int c = 0; c < kChannels; ++c) sums[c] += weight * values[channels * (bin.first_cell + i) + c];
    }
    DETPORT_UNROLL
    for (int c = 0; c < kChannels; ++c)
      output[c] = kInBytes ? static_cast<int>(sums[c] > 0 ? std::min<Sum>(sums[c], 255) + 0.5 : 0) : sums[c];
    output += channels;
  }
}

template <typename Sum, bool kInBytes>
void resize_row(const float* values, const AxisWeights& columns, int channels, float* output) {
  int c = 0;
  for (; c + 3 <= channels; c += 3) resize_channels<Sum, kInBytes, 3>(values + c, columns, channels, output + c);
  for (; c < channels; ++c) resize_channels<Sum, kInBytes, 1>(values + c, columns, channels, output + c);
}

HWY_INLINE Vector blend_rows(const float* rows, std::ptrdiff_t stride, std::span<const float> weights) {
  Vector sum = splat(0);
  for (const float weight : weights) {
    sum = hn::MulAdd(splat(weight), load(rows), sum);
    rows += stride;
  }
  return sum;
}

HWY_INLINE Vector blend_byte_rows(const float* rows, std::ptrdiff_t stride, std::span<const float> weights) {
  const hn::RebindToSigned<Floats> integers;
  auto sum = hn::Set(integers, 1 << (kWeightBits - 1));
  for (const float weight : weights) {
    sum += hn::Set(integers, static_cast<int>(weight * (1 << kWeightBits))) * hn::ConvertTo(integers, load(rows));
    rows += stride;
  }
  return clamp(hn::ConvertTo(Floats(), hn::ShiftRight<kWeightBits>(sum)), 0, 255);
}

/// Makes some rows of the result, from just the rows of the picture that they read.
void resize_band(const ImageView& picture, const Resampling& resampling, const Normalization& normalization, Range band,
                 int padded_width, float* output) {
  const std::span<const AxisWeights::Bin> bins = std::span(resampling.rows.bins).subspan(band.first, band.size());
  int first = picture.size.height;
  int end = 0;
  for (const AxisWeights::Bin& bin : bins) {
    first = std::min(first, bin.first_cell);
    end = std::max(end, bin.first_cell + bin.cells);
  }
  const int channels = picture.channels;
  const std::ptrdiff_t length = channels * resampling.columns.bins.size();
  const std::ptrdiff_t stride = round_up(length, kLanes);
  std::vector<float> source(static_cast<std::size_t>(channels) * picture.size.width);
  std::vector<float> rows((end - first) * stride);
  for (int row = first; row < end; ++row) {
    read_picture_row(picture, normalization.reverse_channels, resampling.in_bytes ? 255 : normalization.white, row,
                     source.data());
    (resampling.in_bytes ? resize_row<double, true> : resize_row<float, false>)(source.data(), resampling.columns,
                                                                                channels,
                                                                                rows.data() + (row - first) * stride);
  }

  const int period = channels * kLanes;  // The channels repeat after so many values, and so do the vectors.
  std::vector<float> means(period);
  std::vector<float> deviations(period);
  for (int i = 0; i < period; ++i) {
    means[i] = normalization.mean[i % channels];
    deviations[i] = normalization.deviation[i % channels];
  }
  for (const AxisWeights::Bin& bin : bins) {
    const auto weights = std::span(resampling.rows.weights).subspan(bin.first_weight, bin.cells);
    const float* top = rows.data() + (bin.first_cell - first) * stride;
    for (std::ptrdiff_t i = 0, phase = 0; i < length; i += kLanes) {
      const Vector value = resampling.in_bytes
                               ? blend_byte_rows(top + i, stride, weights) * splat(normalization.white) / splat(255)
                               : blend_rows(top + i, stride, weights);
      store_some((value - load(&means[phase])) / load(&deviations[phase]), output + i, length - i);
      phase = phase + kLanes == period ? 0 : phase + kLanes;
    }
    output += std::ptrdiff_t{channels} * padded_width;
  }
}

}  // namespace detport::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace detport::kernels {

HWY_EXPORT(resize_band);

void read_picture_row(const ImageView& picture, bool reverse_channels, float white, int row, float* values) {
  const int channels = picture.channels;
  const auto* first = static_cast<const unsigned char*>(picture.data) + row * picture.row_stride;
  const std::ptrdiff_t width = picture.size.width;
  const std::ptrdiff_t stride = picture.column_stride;
  std::array<float, 256> of_byte;  // Spares a division for each value.
  for (int byte = 0; byte < 256; ++byte) of_byte[byte] = byte * white / 255;
  for (int c = 0; c < channels; ++c) {
    const unsigned char* channel = first + (reverse_channels ? channels - 1 - c : c) * picture.channel_stride;
    if (picture.type == PixelType::uint8) {
      for (std::ptrdiff_t x = 0; x < width; ++x) values[channels * x + c] = of_byte[channel[x * stride]];
      continue;
    }
    for (std::ptrdiff_t x = 0; x < width; ++x) {
      float value;
      std::memcpy(&value, channel + x * stride, sizeof value);
      values[channels * x + c] = value * white;
    }
  }
}

void resize_by_bands(Size resized, const Normalization& normalization, Size padded, float* output,
                     const std::function<void(Range rows, float* output)>& resize) {
  constexpr int kBandRows = 32;
  const std::ptrdiff_t height = resized.height;
  const std::ptrdiff_t channels = std::ssize(normalization.padding);
  const std::ptrdiff_t stride = channels * padded.width;
  parallel_ranges(padded.height, stride, [&](Range some) {
    for (std::ptrdiff_t row = some.first; row < std::min(some.end, height); row += kBandRows) {
      resize({row, std::min({row + kBandRows, some.end, height})}, output + row * stride);
    }
    for (std::ptrdiff_t row = some.first; row < some.end; ++row) {
      for (std::ptrdiff_t x = row < height ? resized.width : 0; x < padded.width; ++x) {
        std::ranges::copy(normalization.padding, output + row * stride + channels * x);
      }
    }
  });
}

void resize_picture(const ImageView& picture, const Resampling& resampling, const Normalization& normalization,
                    Size padded, float* output) {
  const Size resized = {static_cast<int>(resampling.rows.bins.size()),
                        static_cast<int>(resampling.columns.bins.size())};
  resize_by_bands(resized, normalization, padded, output, [&](Range band, float* rows) {
    HWY_DYNAMIC_DISPATCH(resize_band)(picture, resampling, normalization, band, padded.width, rows);
  });
}

}  // namespace detport::kernels
#endif
