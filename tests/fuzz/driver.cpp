// Runs a target without libFuzzer, on seeded bytes or on a corpus.
#include "targets.hpp"

#include <algorithm>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <unistd.h>

namespace {

constexpr const char* USAGE = R"(usage: driver calls|meshlets|pages|builder replay|own|own-plain INPUT...

An INPUT is a file, a folder of files, or seeds as FIRST..END. "own" runs the real kernels on the library's own device.
With CULLIS_FUZZ_TRACE set, every call is printed.
)";

constexpr size_t BYTES_PER_SEED = 600;

// A line that names the input that is running.
std::string culprit;

void name_culprit(int signal) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, culprit.data(), culprit.size());
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

struct Runner {
    void run(const std::string& name, const std::vector<uint8_t>& bytes) {
        culprit = "FAILED on " + name + "\n";
        Input in(bytes.data(), bytes.size());
        target(in, own);
        inputs++;
    }

    void run_seed(uint64_t seed) {
        Input random(seed);
        std::vector<uint8_t> bytes(BYTES_PER_SEED);
        for (uint8_t& byte : bytes) byte = random.byte();
        run("seed " + std::to_string(seed), bytes);
    }

    bool run_path(const std::filesystem::path& path) {
        if (std::filesystem::is_directory(path)) {
            std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(path), {});
            std::sort(files.begin(), files.end());
            return std::all_of(files.begin(), files.end(), [&](const auto& file) { return run_path(file); });
        }
        std::ifstream file(path, std::ios::binary);
        if (file)
            run(path, {std::istreambuf_iterator<char>(file), {}});
        else
            std::fprintf(stderr, "Cannot read %s\n", path.c_str());
        return bool(file);
    }

    Target* target;
    std::shared_ptr<Device> own;
    uint64_t inputs = 0;
};

} // namespace

int main(int count, char** values) {
    for (int signal : {SIGABRT, SIGSEGV}) std::signal(signal, name_culprit);
    const std::vector<std::string> words(values + 1, values + count);
    const std::map<std::string, Target*> targets = {
        {"calls", fuzz_calls}, {"meshlets", fuzz_meshlets}, {"pages", fuzz_pages}, {"builder", fuzz_builder}};
    if (words.size() < 3 || !targets.count(words[0]) ||
        (words[1] != "replay" && words[1] != "own" && words[1] != "own-plain"))
        return std::fputs(USAGE, stderr), 2;

    Runner runner = {targets.at(words[0]), nullptr};
    if (words[1] != "replay") runner.own = own_device(words[1] == "own" ? 0 : CULLIS_CONTEXT_PLAIN_KERNELS);
    for (size_t at = 2; at < words.size(); at++) {
        uint64_t seed, end;
        if (std::sscanf(words[at].c_str(), "%" SCNu64 "..%" SCNu64, &seed, &end) == 2) {
            while (seed < end) runner.run_seed(seed++);
        } else if (!runner.run_path(words[at])) {
            return 2;
        }
    }

    const std::pair<const char*, uint64_t> counts[] = {{"inputs", runner.inputs},
                                                       {"calls", tally.calls},
                                                       {"refusals", tally.refusals},
                                                       {"dispatches", tally.dispatches},
                                                       {"transforms", tally.transforms},
                                                       {"lists", tally.lists},
                                                       {"kept", tally.kept},
                                                       {"meshlets", tally.meshlets},
                                                       {"culled", tally.culled},
                                                       {"sourced", tally.sourced},
                                                       {"absent", tally.absent},
                                                       {"moved", tally.moved},
                                                       {"gathered", tally.gathered},
                                                       {"patches", tally.patches},
                                                       {"trims", tally.trims}};
    for (const auto& [name, value] : counts) std::printf("%s=%" PRIu64 " ", name, value);
    std::puts("");
}
