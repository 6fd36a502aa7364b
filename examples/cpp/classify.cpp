// Reads the digit in each PNG or JPEG file, with stb_image and onnxruntime. It ignores EXIF rotation.
//
// lenet export digits -o digits.onnx --image-input
// g++ -std=c++17 classify.cpp -o classify -I$ORT/include/onnxruntime/core/session -L$ORT/lib -lonnxruntime
// ./classify digits.onnx digit.png
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#include <onnxruntime_cxx_api.h>
#include <stb/stb_image.h>

#include <cstdio>
#include <memory>

enum Status { ACCEPTED = 0, FAILURE = 1, WRONG_USAGE = 2, REJECTED = 3 };

static Status classify(Ort::Session &session, const char *path) {
    int width, height, channels;
    std::unique_ptr<uint8_t, void (*)(void *)> rgba(stbi_load(path, &width, &height, &channels, 4), stbi_image_free);
    if (!rgba) {
        std::fprintf(stderr, "%s: %s\n", path, stbi_failure_reason());
        return FAILURE;
    }
    const int64_t shape[] = {height, width, 4};
    auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeCPU);
    auto image = Ort::Value::CreateTensor(memory, rgba.get(), size_t(4) * height * width, shape, 3);
    const char *inputs[] = {"image"}, *wanted[] = {"class_index", "confidence", "reject"};
    auto outputs = session.Run(Ort::RunOptions(), inputs, &image, 1, wanted, 3);

    if (int64_t reject = *outputs[2].GetTensorData<int64_t>()) {
        const char *reasons[] = {"blank", "not-a-character", "ambiguous"};
        std::printf("%s: rejected: %s\n", path, reasons[reject - 1]);
        return REJECTED;
    }
    int digit = int(*outputs[0].GetTensorData<int64_t>());
    std::printf("%s: %d (confidence %.3f)\n", path, digit, *outputs[1].GetTensorData<float>());
    return ACCEPTED;
}

int main(int count, char **arguments) try {
    if (count < 3) {
        std::fprintf(stderr, "usage: %s MODEL.onnx IMAGE...\n", arguments[0]);
        return WRONG_USAGE;
    }
    Ort::Env environment(ORT_LOGGING_LEVEL_ERROR);
    environment.DisableTelemetryEvents();
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1);
    Ort::Session session(environment, arguments[1], options);
    Status status = ACCEPTED;
    for (int at = 2; at < count; at++)
        if (Status each = classify(session, arguments[at]); each != ACCEPTED && status != FAILURE) status = each;
    return status;
} catch (const Ort::Exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return FAILURE;
}
