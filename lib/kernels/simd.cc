#include <nfisac/simd.h>

#include <hwy/highway.h>

#include <stdexcept>

namespace nfisac {

std::vector<std::string> simd_targets()
{
    std::vector<std::string> names;
    for (const auto target : hwy::SupportedAndGeneratedTargets())
        names.emplace_back(hwy::TargetName(target));
    return names;
}

void hold_simd_target(const std::string& name)
{
    hwy::SetSupportedTargetsForTest(0);
    if (name.empty())
        return;
    for (const auto target : hwy::SupportedAndGeneratedTargets())
        if (name == hwy::TargetName(target))
            return hwy::SetSupportedTargetsForTest(target);
    throw std::invalid_argument("this machine has no SIMD target named " + name);
}

} // namespace nfisac
