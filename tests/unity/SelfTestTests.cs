using System;
using System.IO;
using System.Linq;
using System.Reflection;
using Cullis.Unity;
using StandIn;
using UnityEngine;
using static Cullis.Tests.Assert;
using static Cullis.Tests.Yard;

namespace Cullis.Tests
{
    /// <summary>The renderer's check of the device at start-up.</summary>
    internal static class SelfTestTests
    {
        private static readonly FieldInfo Verdict = typeof(CullisRenderer).Assembly
            .GetType("Cullis.Unity.DeviceCheck").GetField("found", BindingFlags.Static | BindingFlags.NonPublic);

        public static void ItRunsOnceAndKeepsTunedKernelsThatPass() => InANewDomain(yard =>
        {
            True(CullisRenderer.IsSupported && Player.Dispatched.Any(IsTuned));
            Equal(Player.Buffers, 0);
            Player.Dispatched.Clear();
            yard.Renderer.Add(yard.Box, Slabs);
            yard.Renderer.Clear();
            True(DrawsWithTunedKernels(yard, skipsTest: true));
        });

        public static void TunedKernelsThatFailGiveWayBeforeTheFirstFrame() => InANewDomain(yard =>
        {
            Player.IsBroken = IsTuned;
            True(!DrawsWithTunedKernels(yard));
            True(Player.Warnings.Single().Contains("wrong answers"));
            Player.Warnings.Clear();
        });

        public static void WithoutReadBacksThePlainKernelsAreUsed() => InANewDomain(yard =>
        {
            SystemInfo.supportsAsyncGPUReadback = false;
            True(!DrawsWithTunedKernels(yard, skipsTest: true));
        });

        public static void IfThePlainKernelsFailTooItIsNotSupported() => InANewDomain(yard =>
        {
            Player.IsBroken = name => name.StartsWith("cull_");
            Fails(Result.Unsupported, "wrong answers in the self-test", () => yard.Renderer.Add(yard.Box, Slabs));
            True(!CullisRenderer.IsSupported);
            Equal((Player.Warnings.Count, Player.Buffers), (1, 0));
            Player.Warnings.Clear();
        });

        public static void AKernelThatIsMissingIsNamed() => InANewDomain(yard =>
        {
            Player.Package += "-without-kernels";
            Fails(Result.Unsupported, ".compute is missing", () => yard.Renderer.Add(yard.Box, Slabs));
            Equal(Player.Buffers, 0);
        });

        private static bool IsTuned(string kernel) => !File.Exists(
            Path.Combine(AppContext.BaseDirectory, $"plain/org.cullis.unity/Runtime/Resources/Cullis/Kernels/{kernel}.compute"));

        /// <param name="skipsTest">Whether adding instances must run no self-test.</param>
        private static bool DrawsWithTunedKernels(Yard yard, bool skipsTest = false)
        {
            yard.Renderer.Add(yard.Slab, Slabs);
            yard.Renderer.Add(yard.Box, Scattered(1));
            Equal(Player.Dispatched.Count == 0, skipsTest);
            Player.Dispatched.Clear();
            yard.ExactFrame();
            yard.ExactFrame();
            return Player.Dispatched.Any(IsTuned);
        }

        private static void InANewDomain(Action<Yard> test)
        {
            object before = Verdict.GetValue(null);
            Verdict.SetValue(null, null);
            try
            {
                using var yard = new Yard("tuned");
                test(yard);
            }
            finally
            {
                Verdict.SetValue(null, before);
            }
        }
    }
}
