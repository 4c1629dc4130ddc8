#nullable enable

using UnityEngine;
using UnityEngine.Rendering;

namespace Cullis.Unity
{
    /// <summary>
    /// Finds out, once, which kernels the renderer can trust. It waits for the self-test's verdict, so that no frame is
    /// drawn with kernels that fail it.
    /// </summary>
    internal static class DeviceCheck
    {
        private const FeatureFlags Features = FeatureFlags.Occlusion | FeatureFlags.Lods | FeatureFlags.Cells;

        private static (ContextFlags Flags, string? Fault)? found;

        /// <summary>For the renderer's contexts.</summary>
        public static ContextFlags Flags => (found ??= Check()).Flags;

        /// <summary>Why the renderer cannot run, or null if it can.</summary>
        public static string? Fault => (found ??= Check()).Fault;

        private static (ContextFlags, string?) Check()
        {
            if (!UnityReplayer.IsSupported || SystemInfo.maxComputeBufferInputsVertex < 2
                || GraphicsBuffer.IndirectDrawIndexedArgs.size != DrawList.CommandSize)
                return (ContextFlags.None, "the device lacks compute shaders, or buffers in vertex shaders");
            // No verdict could come back.
            if (!SystemInfo.supportsAsyncGPUReadback)
                return (ContextFlags.PlainKernels, null);
            if (UnityReplayer.CanRunTunedKernels)
            {
                if (FaultOf(ContextFlags.None) is not string fault)
                    return (ContextFlags.None, null);
                Debug.LogWarning($"Cullis: the tuned kernels are not used, since {fault}");
            }
            return (ContextFlags.PlainKernels, FaultOf(ContextFlags.PlainKernels));
        }

        private static string? FaultOf(ContextFlags flags)
        {
            using var replayer = new UnityReplayer(new ContextDesc { Flags = flags });
            using var commands = new CommandBuffer { name = "Cullis self-test" };
            try
            {
                replayer.BeginFrame();
                replayer.Context.SelfTest(Features);
                replayer.Run(commands);
                replayer.Context.EndFrame();
            }
            catch (CullisException error) when (error.Result == Result.Unsupported)
            {
                return error.Message;
            }
            Graphics.ExecuteCommandBuffer(commands);
            AsyncGPUReadback.WaitAllRequests();
            return replayer.Context.GetInfo().SelfTest switch
            {
                SelfTest.Passed => null,
                SelfTest.FellBack or SelfTest.Failed => "the device gave wrong answers in the self-test",
                // A lost read-back shows no fault, and the plain kernels are all that is left.
                _ => flags == ContextFlags.PlainKernels ? null : "the self-test's answers did not come back",
            };
        }
    }
}
