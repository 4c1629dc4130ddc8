// Keeps the Vulkan driver loaded until the process ends.
//
// Once a driver is unloaded, what its globals point to looks leaked. A suppression for that would also hide each Vulkan
// object that the library leaks, since the driver allocates those too. With the driver kept, none is needed.
int dlclose(void* library) {
    (void)library;
    return 0;
}
