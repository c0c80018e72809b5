// Stands in for the Vulkan loader, and passes all calls on to it but these:
//
//   REAL_VULKAN    the path of the real loader
//   LOSE_DEVICE    a file; once it exists, the next submission removes it and reports a lost device
//   ONLY_SRGB      if set, surfaces have no format but B8G8R8A8_SRGB
//
// It tells the format and the present mode of each swapchain on standard error.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>

using Function = void (*)();
using Lookup = Function (*)(void*, const char*);

struct SurfaceFormat {
    int32_t format, color_space;
};

// The start of VkSwapchainCreateInfoKHR.
struct SwapchainInfo {
    int32_t type;
    const void* next;
    uint32_t flags;
    uint64_t surface;
    uint32_t image_count, format, color_space, width, height, layers, usage, sharing, family_count;
    const uint32_t* families;
    uint32_t transform, alpha, present_mode;
};

const int32_t DEVICE_LOST = -4, B8G8R8A8_SRGB = 50;

static Lookup real_device_lookup;
static int32_t (*real_submit)(void*, uint32_t, const void*, uint64_t);
static int32_t (*real_wait_idle)(void*);
static int32_t (*real_formats)(void*, uint64_t, uint32_t*, SurfaceFormat*);
static int32_t (*real_create_swapchain)(void*, const SwapchainInfo*, const void*, uint64_t*);

static int32_t submit(void* queue, uint32_t count, const void* submissions, uint64_t fence) {
    // The work is done all the same, so that nothing waits for it for ever.
    int32_t result = real_submit(queue, count, submissions, fence);
    const char* trigger = getenv("LOSE_DEVICE");
    if (!trigger || remove(trigger) != 0) return result;
    // The caller frees a failed submission's commands at once, so the real driver must be done with them.
    real_wait_idle(queue);
    return DEVICE_LOST;
}

static int32_t formats(void* adapter, uint64_t surface, uint32_t* count, SurfaceFormat* list) {
    if (!getenv("ONLY_SRGB")) return real_formats(adapter, surface, count, list);
    *count = 1;
    if (list) *list = {B8G8R8A8_SRGB, 0};
    return 0;
}

static int32_t create_swapchain(void* device, const SwapchainInfo* info, const void* allocator, uint64_t* swapchain) {
    fprintf(stderr, "swapchain: format %u, present mode %u\n", info->format, info->present_mode);
    return real_create_swapchain(device, info, allocator, swapchain);
}

template <typename T> static Function replace(Function found, T& real, T own) {
    real = reinterpret_cast<T>(found);
    return reinterpret_cast<Function>(own);
}

static Function device_lookup(void* device, const char* name);

static Function intercept(Function found, const char* name) {
    if (!found) return nullptr;
    if (!strcmp(name, "vkGetDeviceProcAddr")) return replace(found, real_device_lookup, &device_lookup);
    if (!strcmp(name, "vkQueueWaitIdle")) real_wait_idle = reinterpret_cast<decltype(real_wait_idle)>(found);
    if (!strcmp(name, "vkQueueSubmit")) return replace(found, real_submit, &submit);
    if (!strcmp(name, "vkGetPhysicalDeviceSurfaceFormatsKHR")) return replace(found, real_formats, &formats);
    if (!strcmp(name, "vkCreateSwapchainKHR")) return replace(found, real_create_swapchain, &create_swapchain);
    return found;
}

static Function device_lookup(void* device, const char* name) {
    return intercept(real_device_lookup(device, name), name);
}

extern "C" Function vkGetInstanceProcAddr(void* instance, const char* name) {
    static Lookup real = reinterpret_cast<Lookup>(dlsym(dlopen(getenv("REAL_VULKAN"), RTLD_NOW), "vkGetInstanceProcAddr"));
    return intercept(real(instance, name), name);
}
