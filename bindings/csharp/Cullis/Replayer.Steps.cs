#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    public abstract unsafe partial class Replayer<TPipeline, TResource>
    {
        // The library asks for a buffer or pipeline only once. So one that was skipped, or whose making threw, is made
        // when it is first used.
        private readonly Dictionary<ulong, (ulong Bytes, bool Uniform)> unmade = new();
        private readonly Dictionary<long, string> labels = new();
        private readonly Stack<string> openPasses = new();
        private TResource[] bound = Array.Empty<TResource>();

        /// <summary>
        /// Runs the stages that have been recorded since the last call, in order. If it throws, the rest are dropped:
        /// call <see cref="Context.AbandonFrame"/>, and the next frame starts afresh.
        /// </summary>
        public void Run()
        {
            using var context = Context.Lease();
            try
            {
                while (Next(context, out cullis_step step))
                    Perform(step);
            }
            catch
            {
                while (Next(context, out cullis_step step))
                    Account(step);
                while (openPasses.Count > 0)
                    EndPass(openPasses.Pop());
                throw;
            }
        }

        private static bool Next(cullis_context* context, out cullis_step step)
        {
            var next = new cullis_step { size = (uint)sizeof(cullis_step) };
            Check(cullis_replay_next(context, &next));
            step = next;
            return next.kind != StepKind.None;
        }

        /// <summary>The part of a step that counts even if its work is dropped.</summary>
        private void Account(in cullis_step step)
        {
            if (step.kind is StepKind.CreateStorage or StepKind.CreateUniform)
                unmade.Add(step.buffer, (step.bytes, step.kind == StepKind.CreateUniform));
            else if (step.kind == StepKind.Release && !unmade.Remove(step.buffer))
                DestroyBuffer(resources.Remove(step.buffer, out var buffer) ? buffer : throw NotLent(step.buffer));
        }

        private void Perform(in cullis_step step)
        {
            Account(step);
            switch (step.kind)
            {
                case StepKind.Prepare:
                    PipelineOf((int)step.kernel);
                    break;
                case StepKind.CreateStorage or StepKind.CreateUniform:
                    Find(step.buffer);
                    break;
                case StepKind.Upload:
                    Upload(Find(step.buffer), step.offset, new ReadOnlySpan<byte>(step.data, checked((int)step.bytes)));
                    break;
                case StepKind.Dispatch:
                    UIntArray3 groups = step.workgroups;
                    Dispatch(PipelineOf((int)step.kernel), Bind(step), groups[0], groups[1], groups[2]);
                    break;
                case StepKind.Barrier:
                    Barrier(step.before, step.after);
                    break;
                case StepKind.ReadBack:
                    ReadBack(Find(step.buffer), step.bytes, step.ticket);
                    break;
                case StepKind.BeginPass:
                    string label = LabelAt(step.label);
                    BeginPass(label);
                    openPasses.Push(label);
                    break;
                case StepKind.EndPass:
                    EndPass(openPasses.Pop());
                    break;
            }
        }

        private ReadOnlySpan<TResource> Bind(in cullis_step step)
        {
            int count = (int)step.resource_count;
            if (bound.Length < count)
                bound = new TResource[count];
            for (int number = 0; number < count; number++)
            {
                StepResource resource = step.resources[number];
                if (resource.Owner == Owner.Host && resource.Id < FirstTag)
                    throw NotLent(resource.Id);
                bound[number] = Find(resource.Id);
            }
            return new ReadOnlySpan<TResource>(bound, 0, count);
        }

        private TResource Find(ulong id)
        {
            if (resources.TryGetValue(id, out var resource))
                return resource;
            if (!unmade.TryGetValue(id, out var wanted))
                throw NotLent(id);
            resources.Add(id, resource = CreateBuffer(wanted.Bytes, wanted.Uniform));
            unmade.Remove(id);
            return resource;
        }

        private TPipeline PipelineOf(int kernel)
        {
            if (!pipelines.TryGetValue(kernel, out var pipeline))
                pipelines.Add(kernel, pipeline = CreatePipeline(Kernel.All[kernel]));
            return pipeline;
        }

        private string LabelAt(byte* text)
        {
            if (!labels.TryGetValue((long)text, out string? label))
                labels.Add((long)text, label = Marshal.PtrToStringUTF8((IntPtr)text)!);
            return label;
        }
    }
}
