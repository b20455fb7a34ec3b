extern "C" {
#include "plugin/llvm/adapter/processors.h"
}

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/TargetParser/ARMTargetParser.h>

using namespace llvm;

static bool is_left_out(StringRef part) {
    return part.empty() || part == "unknown" || part == "none";
}

// LLVM takes any version of Arm that it cannot read for the oldest.
static bool knows_version(const Triple &triple) {
    StringRef name = triple.getArchName();
    return !(triple.isARM() || triple.isThumb()) || !name.contains('v') ||
           ARM::parseArch(name) != ARM::ArchKind::INVALID;
}

static bool knows_system(const Triple &triple) {
    return triple.getOS() != Triple::UnknownOS ||
           (is_left_out(triple.getOSName()) &&
            (triple.getVendor() != Triple::UnknownVendor || is_left_out(triple.getVendorName())));
}

static bool knows_environment(const Triple &triple) {
    StringRef name = triple.getEnvironmentName();
    return triple.getEnvironment() != Triple::UnknownEnvironment || is_left_out(name) ||
           name == Triple::getObjectFormatTypeName(triple.getObjectFormat());
}

bool mir_knows_triple(const char *triple) {
    const Triple parsed(triple);
    return knows_version(parsed) && knows_system(parsed) && knows_environment(parsed);
}

static std::unique_ptr<MCSubtargetInfo> default_subtarget(const char *triple) {
    const Triple parsed(triple);
    std::string error;
    return std::unique_ptr<MCSubtargetInfo>(
        TargetRegistry::lookupTarget(parsed, error)->createMCSubtargetInfo(parsed, "", ""));
}

bool mir_knows_processor(const char *triple, const char *name) {
    auto subtarget = default_subtarget(triple);
    return subtarget && subtarget->isCPUStringValid(name);
}

bool mir_knows_feature(const char *triple, const char *name, size_t length) {
    auto subtarget = default_subtarget(triple);
    return subtarget && any_of(subtarget->getAllProcessorFeatures(),
                               [&](const SubtargetFeatureKV &known) { return known.Key == StringRef(name, length); });
}
