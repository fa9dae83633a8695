// One call for each plane. A negative margin becomes a region of interest.
#include <opencv2/core.hpp>

void pad2d(int planes, int h, int w, int top, int bottom, int left, int right, int mode, float value,
           const float* x, float* y) {  // NOLINT(readability-non-const-parameter): written through cv::Mat
  constexpr int borders[] = {cv::BORDER_CONSTANT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT_101,
                             cv::BORDER_REFLECT, cv::BORDER_WRAP};
  const auto grown = [](int margin) { return std::max(margin, 0); };
  const cv::Rect window(cv::Point(grown(-left), grown(-top)),
                        cv::Point(w - grown(-right), h - grown(-bottom)));
  const int rows = top + h + bottom, columns = left + w + right;
  for (long plane = 0; plane < planes; ++plane) {
    const cv::Mat from(h, w, CV_32F, const_cast<float*>(x) + plane * h * w);
    cv::Mat to(rows, columns, CV_32F, y + plane * rows * columns);
    cv::copyMakeBorder(from(window), to, grown(top), grown(bottom), grown(left), grown(right),
                       borders[mode] | cv::BORDER_ISOLATED, value);
  }
}
