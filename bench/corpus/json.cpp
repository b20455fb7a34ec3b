// C++ with exceptions, destructors to run while unwinding, and many small templates.
#include <nlohmann/json.hpp>

#include <stdexcept>
#include <string>
#include <vector>

std::string tidy(const std::string &text, int indent) {
    try {
        nlohmann::json document = nlohmann::json::parse(text);
        std::vector<double> samples = document.at("samples").get<std::vector<double>>();
        double sum = 0;
        for (double sample : samples)
            sum += sample;
        if (samples.empty())
            throw std::invalid_argument("no samples");
        document["mean"] = sum / static_cast<double>(samples.size());
        return document.dump(indent);
    } catch (const nlohmann::json::exception &error) {
        return std::to_string(error.id) + ": " + error.what();
    } catch (const std::invalid_argument &error) {
        return error.what();
    }
}
