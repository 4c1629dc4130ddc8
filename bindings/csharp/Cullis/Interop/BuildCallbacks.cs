#nullable enable

using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Cullis.Interop
{
    /// <summary>
    /// Runs the jobs of one build, reports its progress and cancels it. No exception may unwind through the library.
    /// </summary>
    internal sealed unsafe class BuildCallbacks : IDisposable
    {
        // The fields keep the delegates, and so the function pointers, alive.
        private static readonly cullis_build_desc_progress ReportDelegate = Report;
        private static readonly cullis_build_desc_parallel_for LendDelegate = Lend;

        private readonly Action<int, Action<int>>? parallelFor;
        private readonly IProgress<float>? progress;
        private readonly CancellationToken cancellation;
        private GCHandle self;
        private ExceptionDispatchInfo? thrown;

        public BuildCallbacks(
            ref cullis_build_desc desc, Action<int, Action<int>>? parallelFor, IProgress<float>? progress,
            CancellationToken cancellation)
        {
            this.parallelFor = parallelFor;
            this.progress = progress;
            this.cancellation = cancellation;
            desc.progress = Marshal.GetFunctionPointerForDelegate(ReportDelegate);
            if (parallelFor != null)
                desc.parallel_for = Marshal.GetFunctionPointerForDelegate(LendDelegate);
            self = GCHandle.Alloc(this);
            desc.user_data = desc.job_system = GCHandle.ToIntPtr(self);
        }

        /// <summary>Throws what stopped the build, if anything did.</summary>
        public void Rethrow() => thrown?.Throw();

        public void Dispose() => self.Free();

        [MonoPInvokeCallback(typeof(cullis_build_desc_progress))]
        private static uint Report(void* user, float fraction)
        {
            var build = (BuildCallbacks)GCHandle.FromIntPtr((IntPtr)user).Target!;
            if (build.thrown != null)
                return 1;
            try
            {
                build.progress?.Report(fraction);
                build.cancellation.ThrowIfCancellationRequested();
                return 0;
            }
            catch (Exception exception)
            {
                build.thrown = ExceptionDispatchInfo.Capture(exception);
                return 1;
            }
        }

        [MonoPInvokeCallback(typeof(cullis_build_desc_parallel_for))]
        private static void Lend(void* user, cullis_build_jobs* jobs, uint count)
        {
            var build = (BuildCallbacks)GCHandle.FromIntPtr((IntPtr)user).Target!;
            try
            {
                using var batch = new BuildJobs(jobs);
                build.parallelFor!((int)count, batch.Run);
            }
            catch (Exception exception)
            {
                build.thrown = ExceptionDispatchInfo.Capture(exception);
            }
        }
    }
}
