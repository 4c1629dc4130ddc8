#nullable enable

using System;
using System.Threading;

namespace Cullis.Interop
{
    /// <summary>
    /// The jobs that a job system is given at once. It may throw or return too early, so disposing waits for the jobs
    /// that have started, and any that start later do nothing.
    /// </summary>
    internal sealed unsafe class BuildJobs : IDisposable
    {
        private readonly object gate = new();
        private readonly cullis_build_jobs* jobs;
        private int running;
        private bool closed;

        public BuildJobs(cullis_build_jobs* jobs) => this.jobs = jobs;

        public void Run(int index)
        {
            lock (gate)
            {
                if (closed)
                    return;
                running++;
            }
            try
            {
                // What goes wrong in a job is the build's result.
                Native.cullis_build_job_run(jobs, unchecked((uint)index));
            }
            finally
            {
                lock (gate)
                {
                    running--;
                    Monitor.PulseAll(gate);
                }
            }
        }

        public void Dispose()
        {
            lock (gate)
            {
                closed = true;
                while (running != 0)
                    Monitor.Wait(gate);
            }
        }
    }
}
