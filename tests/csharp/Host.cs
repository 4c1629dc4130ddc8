using System;
using System.Runtime.InteropServices;

namespace Cullis.Tests
{
    /// <summary>A Vulkan device under the validation layer, and what an engine would make on it. See host.c.</summary>
    internal static unsafe class Host
    {
        private const string Name = "testhost";

        [StructLayout(LayoutKind.Sequential)]
        public struct Handles
        {
            public IntPtr Instance, PhysicalDevice, Device, Queue;
            public uint Family;
        }

        [DllImport(Name)] public static extern Handles* the_host();
        [DllImport(Name)] public static extern IntPtr the_loader();
        [DllImport(Name)] public static extern uint count_validation_messages();
        [DllImport(Name)] public static extern void lose_device(int isLost);
        [DllImport(Name)] public static extern void open_host();
        [DllImport(Name)] public static extern void close_host();
        [DllImport(Name)] public static extern IntPtr begin_commands();
        [DllImport(Name)] public static extern void submit_and_wait(IntPtr commands);
        [DllImport(Name)] public static extern ulong mapped_buffer(ulong size, out uint* words);
        [DllImport(Name)] public static extern ulong depth_image(uint samples, float value, out ulong view);
        [DllImport(Name)] public static extern void free_resources();
        [DllImport(Name)] public static extern ulong allocate_memory(ulong size, uint type, IntPtr* mapped);
        [DllImport(Name)] public static extern void free_memory(ulong memory);
    }
}
